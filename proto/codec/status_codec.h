// Between absl::Status and gRPC's status with its google.rpc details.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "grpcpp/support/status.h"

namespace isoclass {

// RESOURCE_EXHAUSTED for a call that may succeed after `delay`, unlike one that can never fit.
absl::Status BusyError(std::string_view message, std::chrono::milliseconds delay);

// How long the server asked its client to wait, if it did.
std::optional<std::chrono::milliseconds> RetryDelayOf(const absl::Status& status);

// Stable: "BUSY", "TOO_LARGE", "STRICT_WARNING", or else the name of the code.
std::string ReasonOf(const absl::Status& status);

// Attaches an ErrorInfo with a stable reason, a BadRequest if the status names a field, and a
// RetryInfo if it has a delay.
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
