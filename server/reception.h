// What every call goes through at its start and its end: who calls, the metrics, and the log line.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "core/pipeline/report.h"
#include "grpcpp/server_context.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/tokens.h"

namespace isoclass {

// What is known about a call. Only what holds no cell, label or column name is published, and so
// not the text of an error.
struct CallRecord {
  // Its name in the service, such as "Resample".
  std::string_view rpc;
  absl::Time start = absl::Now();
  std::string request_id;
  // The token's name, or else the common name of the client's certificate.
  std::string caller;
  absl::Duration queued;
  size_t rows = 0;
  size_t columns = 0;
  size_t reserved_bytes = 0;
  // Of a job whose result was sent.
  std::optional<Report> report;
};

// Thread-safe.
class Reception {
 public:
  // Without `tokens`, a call needs none.
  Reception(const Tokens* tokens, Metrics& metrics, Log& log)
      : tokens_(tokens), metrics_(metrics), log_(log) {}

  // Fails if the caller may not call. Either way, End must follow.
  absl::Status Begin(grpc::CallbackServerContext& context, CallRecord& record);

  // Returns what to finish the call with.
  grpc::Status End(grpc::CallbackServerContext& context, const CallRecord& record,
                   const absl::Status& status);

  // For what concerns no call.
  void Warn(std::string_view message);

 private:
  const Tokens* const tokens_;
  Metrics& metrics_;
  Log& log_;
};

}  // namespace isoclass
