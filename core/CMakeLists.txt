file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(isoclass_core STATIC ${sources})
isoclass_precompile(isoclass_core)
target_include_directories(isoclass_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(isoclass_core
  PUBLIC absl::flat_hash_map absl::int128 absl::statusor absl::strings
  PRIVATE absl::absl_check absl::cord absl::flat_hash_set absl::random_distributions absl::str_format
          Eigen3::Eigen hwy::hwy TBB::tbb ${LIGHTGBM_LIBRARY})

# The kernels keep vectors in arrays, which scalable instruction sets do not allow. The x86 targets
# left out add nothing that they use; AVX3_DL brings VNNI.
set(unused_targets "HWY_SCALAR|HWY_SSSE3|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2")
target_compile_definitions(isoclass_core
  PUBLIC "HWY_DISABLED_TARGETS=(${unused_targets}|HWY_ALL_SVE|HWY_RVV)")
