// What both ends of a connection need to know about its address.
#pragma once

#include <string_view>

namespace isoclass {

// Whether HOST:PORT, or a Unix socket's name, can be reached only from this machine.
bool IsLoopback(std::string_view address);

}  // namespace isoclass
