// The gRPC service with its health, reflection and metrics endpoints.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/system.h"

namespace isoclass {

struct ServerOptions {
  // HOST:PORT. Port 0 takes a free one.
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  // 0 means one for each processor.
  size_t threads = 0;
  // The most bytes that one call's table may take, as sent or between two steps.
  size_t memory_limit = PhysicalMemoryBytes() / 2;
};

class Server {
 public:
  // Fails if either address cannot be bound.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Cancels any calls that are still running.
  virtual ~Server() = default;

  // HOST:PORT, with the port that was bound.
  virtual std::string address() const = 0;
  virtual std::string metrics_address() const = 0;

  // Reports NOT_SERVING, refuses new calls, and gives running ones `grace` to finish.
  virtual void Shutdown(std::chrono::milliseconds grace) = 0;
};

}  // namespace isoclass
