include(GoogleTest)

add_library(isoclass_test_support STATIC support/tables.cc)
target_link_libraries(isoclass_test_support PUBLIC isoclass_core GTest::gmock_main)
# Optimising the tests themselves takes longer than it saves.
target_compile_options(isoclass_test_support PUBLIC -O1)

function(isoclass_add_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cc)
  add_executable(isoclass-${folder}-test ${sources})
  target_link_libraries(isoclass-${folder}-test PRIVATE isoclass_test_support ${ARGN})
  gtest_discover_tests(isoclass-${folder}-test NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

isoclass_add_test(core hwy::hwy TBB::tbb ${SVM_LIBRARY})
isoclass_precompile(isoclass-core-test <gmock/gmock.h>)

add_library(isoclass_stream_support STATIC support/streams.cc)
target_link_libraries(isoclass_stream_support
  PUBLIC isoclass_test_support isoclass_server isoclass::client)
isoclass_add_test(server isoclass_stream_support isoclass_fuzz)
isoclass_precompile(isoclass-server-test <gmock/gmock.h> <grpcpp/grpcpp.h>)

add_library(isoclass_thread_sanitizer OBJECT EXCLUDE_FROM_ALL stress/thread_sanitizer.cc)
target_link_libraries(isoclass_thread_sanitizer PRIVATE absl::synchronization TBB::tbb)
if(ISOCLASS_SANITIZE STREQUAL thread)
  target_link_libraries(isoclass-server-test PRIVATE isoclass_thread_sanitizer)
endif()

# It replaces malloc, as a sanitizer does.
if(NOT ISOCLASS_SANITIZE)
  isoclass_add_test(memory)
endif()

add_subdirectory(stress)

add_executable(isoclass-bench-client bench/bench_client.cc)
target_link_libraries(isoclass-bench-client PRIVATE isoclass_arrow isoclass::client)

add_subdirectory(conformance)
