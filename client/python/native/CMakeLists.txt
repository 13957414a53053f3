# nanobind's own CMake function serves one interpreter in a build tree. The environment's Python
# and the wheel's may differ, and should share one build of the core.

function(ask_python python expression answer)
  execute_process(
    COMMAND ${python} -c "import sysconfig; print(${expression})"
    OUTPUT_VARIABLE printed OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${answer} ${printed} PARENT_SCOPE)
endfunction()

find_program(ENVIRONMENT_PYTHON python3 REQUIRED)
ask_python(${ENVIRONMENT_PYTHON} "sysconfig.get_path('purelib') + '/nanobind'" nanobind)
set(runtime ${nanobind}/src/nb_combined.cpp)
set_source_files_properties(${runtime} PROPERTIES COMPILE_OPTIONS "-w;-fno-strict-aliasing")

function(add_native_module target python folder)
  ask_python(${python} "sysconfig.get_path('include')" headers)
  ask_python(${python} "sysconfig.get_config_var('EXT_SUFFIX')" suffix)
  add_library(${target} MODULE ${ARGN} arrays.cc arrow_import.cc module.cc parts.cc tuning.cc
    watched_job.cc ${runtime})
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME isoclass_native SUFFIX ${suffix}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_include_directories(${target} SYSTEM PRIVATE
    ${headers} ${nanobind}/include ${nanobind}/ext/robin_map/include)
  # Debian keeps pyconfig.h outside the folder of headers, where only its own compiler looks.
  target_compile_options(${target} PRIVATE -O1 -idirafter ${headers}/..)
  target_link_libraries(${target} PRIVATE isoclass_core TBB::tbb)
  target_link_options(${target} PRIVATE
    LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endfunction()

add_native_module(isoclass-python ${ENVIRONMENT_PYTHON} python)

set(ISOCLASS_WHEEL_PYTHON ${ENVIRONMENT_PYTHON} CACHE FILEPATH "The Python that the wheel is for")
add_native_module(isoclass-python-wheel ${ISOCLASS_WHEEL_PYTHON} wheel EXCLUDE_FROM_ALL)
# Other modules in the process may have loaded an older libstdc++.
target_link_options(isoclass-python-wheel PRIVATE -static-libstdc++ -s)
set_target_properties(isoclass-python-wheel PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
