add_library(isoclass_client STATIC client.cc retry.cc)
add_library(isoclass::client ALIAS isoclass_client)
target_link_libraries(isoclass_client PUBLIC isoclass_codec)
