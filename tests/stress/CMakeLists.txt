add_library(isoclass_fuzz STATIC fuzz.cc)
target_link_libraries(isoclass_fuzz PUBLIC isoclass_stream_support)

add_executable(isoclass-stress main.cc load.cc)
target_link_libraries(isoclass-stress PRIVATE isoclass_fuzz)
