cmake_minimum_required(VERSION 3.28)
project(isoclass VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Results must be the same on every machine, so a * b + c is never fused behind our back.
add_compile_options(-ffp-contract=off -fno-math-errno -fopenmp-simd)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

set(ISOCLASS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(ISOCLASS_SANITIZE)
  add_compile_options(-fsanitize=${ISOCLASS_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ISOCLASS_SANITIZE})
  # Abseil's and protobuf's headers would otherwise stop matching their uninstrumented libraries.
  add_compile_options(-U__SANITIZE_ADDRESS__ -U__SANITIZE_THREAD__ -U__has_feature -w)
  # With these GCC cannot compile Abseil. A null pointer still faults when it is used.
  add_compile_options(-fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute)
endif()

find_package(absl CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_library(LIGHTGBM_LIBRARY _lightgbm REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(re2 CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)

# Parsing these headers is most of the time that a small file takes to compile.
function(isoclass_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <cmath> <functional> <map> <mutex> <numeric> <span> <stop_token>
    <absl/container/flat_hash_map.h> <absl/functional/function_ref.h> <absl/status/statusor.h>
    <absl/strings/str_cat.h> ${ARGN})
  target_compile_options(${target} PRIVATE -fpch-preprocess)
endfunction()

add_subdirectory(core)
add_subdirectory(proto)
add_subdirectory(server)
add_subdirectory(client/cpp)
add_subdirectory(client/cli)
add_subdirectory(client/python/native)
include(cmake/install.cmake)

enable_testing()
add_subdirectory(tests)
