// The server's Prometheus metrics. Labels hold only RPC names, status codes, reasons and method
// names, and every series exists from the start.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "core/pipeline/report.h"
#include "prometheus/collectable.h"
#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/metric_family.h"
#include "prometheus/registry.h"

namespace isoclass {

// Thread-safe, once the readings are added.
class Metrics final : public prometheus::Collectable {
 public:
  Metrics();

  // A series whose value is read at each scrape. One whose name ends in "_total" is a counter.
  void AddReading(std::string name, std::string help, std::function<double()> read);

  // `rpc` is a method of the service.
  void BeginCall(std::string_view rpc);
  void EndCall(std::string_view rpc, const absl::Status& status, absl::Duration taken,
               absl::Duration queued);

  // For a job whose result was sent.
  void RecordJob(const Report& report);

  std::vector<prometheus::MetricFamily> Collect() const override;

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
  struct Reading {
    std::string name;
    std::string help;
    std::function<double()> read;
  };

  prometheus::Registry registry_;
  std::map<std::string_view, RpcSeries> rpcs_;
  std::map<std::string, MethodSeries> methods_;
  std::map<std::string, prometheus::Counter*> refusals_;
  prometheus::Counter* queue_seconds_;
  prometheus::Counter* rows_in_;
  prometheus::Counter* rows_out_;
  std::vector<Reading> readings_;
};

}  // namespace isoclass
