// The gRPC service with its health, reflection and metrics endpoints.
#pragma once

#include <unistd.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/options.h"

namespace isoclass {

class Server {
 public:
  // Fails if an address cannot be bound, or the access options are unusable or unsafe. One line for
  // each call is written to `log_descriptor`.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options,
                                                       int log_descriptor = STDERR_FILENO);

  // Cancels any calls that are still open, and waits for their jobs to stop.
  virtual ~Server() = default;

  // HOST:PORT, with the port that was bound. The last is empty if there is no such port.
  virtual std::string address() const = 0;
  virtual std::string metrics_address() const = 0;
  virtual std::string health_address() const = 0;

  // Reports NOT_SERVING, refuses new calls, and gives open ones the grace period to finish. Returns
  // when they have, or soon after the period, even if a library that cannot be interrupted still
  // runs.
  virtual void Drain() = 0;
};

}  // namespace isoclass
