// The server's Prometheus metrics. Labels hold only RPC names, status codes and method names, and
// every series exists from the start.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "core/pipeline/report.h"
#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"

namespace isoclass {

enum class Rpc : uint8_t { kResample, kListMethods, kChooseRoles };

// Thread-safe.
class Metrics {
 public:
  using Clock = std::chrono::steady_clock;

  Metrics();

  const std::shared_ptr<prometheus::Registry>& registry() const { return registry_; }

  // Returns the time to hand to EndCall.
  Clock::time_point BeginCall(Rpc rpc);
  void EndCall(Rpc rpc, Clock::time_point start, absl::StatusCode code);

  // For a job whose result was sent.
  void RecordJob(const Report& report);

 private:
  static constexpr size_t kCodes = static_cast<size_t>(absl::StatusCode::kUnauthenticated) + 1;

  struct RpcSeries {
    std::array<prometheus::Counter*, kCodes> calls;
    prometheus::Histogram* duration;
    prometheus::Gauge* in_flight;
  };
  struct MethodSeries {
    prometheus::Counter* runs;
    prometheus::Counter* seconds;
  };

  std::shared_ptr<prometheus::Registry> registry_ = std::make_shared<prometheus::Registry>();
  std::map<Rpc, RpcSeries> rpcs_;
  std::map<std::string, MethodSeries> methods_;
  prometheus::Counter* rows_in_;
  prometheus::Counter* rows_out_;
};

}  // namespace isoclass
