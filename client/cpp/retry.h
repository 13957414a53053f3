// When a failed call is started again. gRPC's own retry gives up once 256 KiB have been sent.
#pragma once

#include <chrono>
#include <optional>
#include <stop_token>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace isoclass {

using Deadline = std::optional<std::chrono::system_clock::time_point>;

struct RetryPolicy {
  // The first one included.
  int attempts = 5;
  // Doubles after each attempt. Jitter adds up to half as much again.
  std::chrono::milliseconds first_backoff{200};
};

// Calls `attempt` until it gives anything but UNAVAILABLE or "busy". Returns its last status once
// the attempts are used up, or if the next would start after `deadline`.
absl::Status Retrying(const RetryPolicy& policy, Deadline deadline, const std::stop_token& stop,
                      absl::FunctionRef<absl::Status()> attempt);

}  // namespace isoclass
