set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# googleapis-common-protos ships the google.rpc messages beside their Python modules.
file(GLOB site_packages ${CMAKE_PREFIX_PATH}/lib/python3.*/site-packages)
find_path(GOOGLEAPIS_DIR google/rpc/error_details.proto HINTS ${site_packages} REQUIRED)

file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} isoclass/v1/*.proto)
set(all_protos ${protos} google/rpc/status.proto google/rpc/error_details.proto)
list(TRANSFORM all_protos REPLACE "(.*)\\.proto$" "${generated}/\\1.pb.cc" OUTPUT_VARIABLE sources)
list(APPEND sources ${generated}/isoclass/v1/service.grpc.pb.cc)
set(protoc protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} -I${GOOGLEAPIS_DIR})
add_custom_command(
  OUTPUT ${sources}
  COMMAND ${protoc} --cpp_out=${generated} ${all_protos}
  COMMAND ${protoc} --grpc_out=${generated} isoclass/v1/service.proto
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
  DEPENDS ${protos})
add_custom_target(isoclass_proto_sources DEPENDS ${sources})

add_library(isoclass_messages STATIC ${sources})
add_dependencies(isoclass_messages isoclass_proto_sources)
target_include_directories(isoclass_messages SYSTEM PUBLIC ${generated})
target_compile_options(isoclass_messages PRIVATE -w -O2)
target_link_libraries(isoclass_messages PUBLIC gRPC::grpc++ protobuf::libprotobuf)

file(GLOB codec_sources CONFIGURE_DEPENDS codec/*.cc)
add_library(isoclass_codec STATIC ${codec_sources})
target_link_libraries(isoclass_codec PUBLIC isoclass_core isoclass_messages)
