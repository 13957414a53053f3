// The C++ client of an isoclass server.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cpp/retry.h"
#include "core/job/monitor.h"
#include "core/pipeline/output.h"
#include "core/samplers/ensemble/subset_method.h"
#include "core/tune/job.h"
#include "grpcpp/channel.h"
#include "grpcpp/security/credentials.h"
#include "isoclass/v1/service.pb.h"

namespace isoclass {

struct CallOptions {
  Shape shape = Shape::kWholeTable;
  // For the whole call, with all of its attempts.
  std::optional<std::chrono::milliseconds> timeout;
  // Receives progress, and cancels the call through its stop token. Not owned.
  Monitor* monitor = nullptr;
  // Sent as "authorization: Bearer TOKEN" unless empty. Beyond loopback it needs credentials.
  std::string token;
  RetryPolicy retry;
};

// Thread-safe. Keep one for many calls: they share its connection.
class Client {
 public:
  // Connects on the first call. `address` is HOST:PORT or any other gRPC target, and calls take
  // turns among the servers that it resolves to. For TLS, pass grpc::SslCredentials.
  explicit Client(const std::string& address,
                  const std::shared_ptr<grpc::ChannelCredentials>& credentials = nullptr);
  explicit Client(std::shared_ptr<grpc::Channel> channel) : channel_(std::move(channel)) {}

  // The same result as ResampleInProcess, or an error and no part of it.
  absl::StatusOr<Output> Resample(const Table& table, const Job& job,
                                  const CallOptions& options = {}) const;

  // As the core's Tune, with its HTML page if that is asked for.
  absl::StatusOr<v1::Tuning> Tune(const Table& table, const TuneJob& job, bool page = false,
                                  const CallOptions& options = {}) const;

  // The same result as the core's DrawSubsets.
  absl::StatusOr<Subsets> DrawSubsets(const Table& table, const Job& job,
                                      const CallOptions& options = {}) const;

  absl::StatusOr<std::vector<v1::Method>> ListMethods(const CallOptions& options = {}) const;

 private:
  absl::Status CheckToken(std::string_view token) const;

  std::shared_ptr<grpc::Channel> channel_;
  // Set if what is sent there can be read on the way.
  std::optional<std::string> exposed_address_;
};

}  // namespace isoclass
