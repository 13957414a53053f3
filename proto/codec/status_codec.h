// Between absl::Status and gRPC's status with its google.rpc details.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "grpcpp/support/status.h"

namespace isoclass {

// Attaches an ErrorInfo with a stable reason, and a BadRequest if the status names a field.
grpc::Status ToGrpc(const absl::Status& status);

absl::Status FromGrpc(const grpc::Status& status);

// An error about a field of a message, which both the text and the details name.
inline absl::Status AtField(const absl::Status& status, std::string_view field) {
  return WithField(WithPlace(status, field), field);
}

template <typename... Parts>
absl::Status InvalidField(std::string_view field, const Parts&... parts) {
  return AtField(Invalid(parts...), field);
}

}  // namespace isoclass
