find_package(ICU REQUIRED COMPONENTS uc)

file(GLOB sources CONFIGURE_DEPENDS files/*.cc tables/*.cc)
add_library(isoclass_arrow STATIC ${sources})
isoclass_precompile(isoclass_arrow <arrow/array.h> <arrow/table.h>)
target_link_libraries(isoclass_arrow
  PUBLIC isoclass_core Arrow::arrow_shared
  PRIVATE ICU::uc Parquet::parquet_shared re2::re2)

file(GLOB sources CONFIGURE_DEPENDS *.cc commands/*.cc display/*.cc)
add_executable(isoclass ${sources})
target_link_libraries(isoclass
  PRIVATE isoclass_arrow isoclass::client absl::log_initialize CLI11::CLI11
          nlohmann_json::nlohmann_json)
target_compile_definitions(isoclass PRIVATE ISOCLASS_VERSION="${PROJECT_VERSION}")
# A small table's time is mostly the loader's, which seeks each symbol in every library in turn.
target_link_options(isoclass PRIVATE LINKER:--as-needed)
