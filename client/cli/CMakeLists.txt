file(GLOB_RECURSE sources CONFIGURE_DEPENDS files/*.cc tables/*.cc)
add_library(isoclass_arrow STATIC ${sources})
isoclass_precompile(isoclass_arrow <arrow/array.h> <arrow/table.h>)
target_link_libraries(isoclass_arrow
  PUBLIC isoclass_core Arrow::arrow_shared
  PRIVATE ArrowCompute::arrow_compute_shared Parquet::parquet_shared re2::re2)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(isoclass ${sources})
target_link_libraries(isoclass
  PRIVATE isoclass_arrow isoclass::client absl::log_initialize CLI11::CLI11
          nlohmann_json::nlohmann_json)
target_compile_definitions(isoclass PRIVATE ISOCLASS_VERSION="${PROJECT_VERSION}")
