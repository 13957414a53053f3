file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(isoclass_server STATIC ${sources})
target_link_libraries(isoclass_server
  PUBLIC isoclass_codec prometheus-cpp::core TBB::tbb
  PRIVATE absl::random_random gRPC::grpc++_reflection nlohmann_json::nlohmann_json OpenSSL::SSL
          prometheus-cpp::pull)
# Calls spend their time in the core and the codec.
target_compile_options(isoclass_server PRIVATE -O1)

# Nothing refers to this descriptor, so it goes straight into the program, where no linker drops it.
add_custom_command(
  OUTPUT health.pb.cc
  COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. health.proto
  DEPENDS health.proto)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/health.pb.cc PROPERTIES COMPILE_OPTIONS -w)

add_executable(isoclass-server main.cc ${CMAKE_CURRENT_BINARY_DIR}/health.pb.cc)
target_link_libraries(isoclass-server PRIVATE isoclass_server absl::log_initialize CLI11::CLI11)
target_compile_definitions(isoclass-server PRIVATE ISOCLASS_VERSION="${PROJECT_VERSION}")
