# The installed package: isoclass::core runs jobs in process, and isoclass::client on a server.
# Both bring the Abseil, gRPC and protobuf that they were built with.

if(TARGET isoclass::core)
  return()
endif()

get_filename_component(_isoclass_prefix ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
set(_isoclass_bundle ${_isoclass_prefix}/lib/isoclass)
file(GLOB _isoclass_shared ${_isoclass_bundle}/*.so*)

add_library(isoclass::core INTERFACE IMPORTED)
target_compile_features(isoclass::core INTERFACE cxx_std_20)
target_include_directories(isoclass::core INTERFACE ${_isoclass_prefix}/include/isoclass)
target_link_libraries(isoclass::core INTERFACE
  ${_isoclass_bundle}/libisoclass_core.a
  -Wl,--push-state,--as-needed ${_isoclass_shared} -Wl,--pop-state)

add_library(isoclass::client INTERFACE IMPORTED)
target_link_libraries(isoclass::client INTERFACE
  ${_isoclass_bundle}/libisoclass_client.a
  ${_isoclass_bundle}/libisoclass_codec.a
  ${_isoclass_bundle}/libisoclass_messages.a
  isoclass::core)
