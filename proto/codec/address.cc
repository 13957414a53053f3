#include "proto/codec/address.h"

#include <arpa/inet.h>

#include <string>

namespace isoclass {

bool IsLoopback(std::string_view address) {
  const std::string host(address.substr(0, address.rfind(':')));
  in_addr ipv4{};
  if (inet_pton(AF_INET, host.c_str(), &ipv4) == 1)
    return ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]" || address.starts_with("unix:");
}

}  // namespace isoclass
