#include "server/metrics.h"

#include "core/samplers/catalogue.h"
#include "isoclass/v1/service.pb.h"
#include "proto/codec/status_codec.h"

namespace isoclass {

Metrics::Metrics() {
  const auto counters = [&](const char* name, const char* help) -> auto& {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
  };
  auto& calls = counters("isoclass_calls_total", "Finished calls, by status code.");
  auto& durations = prometheus::BuildHistogram()
                        .Name("isoclass_call_duration_seconds")
                        .Help("Time from the start of a call to its status.")
                        .Register(registry_);
  auto& in_flight = prometheus::BuildGauge()
                        .Name("isoclass_calls_in_flight")
                        .Help("Calls that have started and not finished.")
                        .Register(registry_);
  const prometheus::Histogram::BucketBoundaries buckets = {0.001, 0.005, 0.025, 0.1, 0.25, 1,
                                                           2.5,   10,    30,    120, 600};
  const auto& service = *v1::ResampleRequest::descriptor()->file()->service(0);
  for (int index = 0; index < service.method_count(); ++index) {
    const std::string name(service.method(index)->name());
    RpcSeries& series = rpcs_[service.method(index)->name()];
    for (size_t code = 0; code < kCodes; ++code) {
      const std::string code_name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
      series.calls[code] = &calls.Add({{"rpc", name}, {"code", code_name}});
    }
    series.duration = &durations.Add({{"rpc", name}}, buckets);
    series.in_flight = &in_flight.Add({{"rpc", name}});
  }

  auto& refusals =
      counters("isoclass_refusals_total", "Calls refused for lack of room, by reason.");
  for (const char* reason : {"BUSY", "TOO_LARGE"})
    refusals_[reason] = &refusals.Add({{"reason", reason}});
  queue_seconds_ = &counters("isoclass_queue_seconds_total",
                             "Time that finished calls waited for memory or a thread.")
                        .Add({});

  auto& runs = counters("isoclass_method_runs_total", "Steps of finished jobs, by method.");
  auto& seconds = counters("isoclass_method_seconds_total", "Time in those steps, by method.");
  for (const Method& method : Catalogue()) {
    if (method.run == nullptr) continue;
    methods_[method.name] = {&runs.Add({{"method", method.name}}),
                             &seconds.Add({{"method", method.name}})};
  }
  rows_in_ = &counters("isoclass_rows_in_total", "Input rows of finished jobs.").Add({});
  rows_out_ = &counters("isoclass_rows_out_total", "Result rows of finished jobs.").Add({});
}

void Metrics::AddReading(std::string name, std::string help, std::function<double()> read) {
  readings_.push_back({std::move(name), std::move(help), std::move(read)});
}

void Metrics::BeginCall(std::string_view rpc) { rpcs_.at(rpc).in_flight->Increment(); }

void Metrics::EndCall(std::string_view rpc, const absl::Status& status, absl::Duration taken,
                      absl::Duration queued) {
  const RpcSeries& series = rpcs_.at(rpc);
  series.calls.at(static_cast<size_t>(status.code()))->Increment();
  series.duration->Observe(absl::ToDoubleSeconds(taken));
  series.in_flight->Decrement();
  queue_seconds_->Increment(absl::ToDoubleSeconds(queued));
  if (absl::IsResourceExhausted(status)) refusals_.at(ReasonOf(status))->Increment();
}

std::vector<prometheus::MetricFamily> Metrics::Collect() const {
  using prometheus::MetricType;
  std::vector<prometheus::MetricFamily> families = registry_.Collect();
  for (const Reading& reading : readings_) {
    prometheus::ClientMetric metric;
    metric.counter.value = metric.gauge.value = reading.read();
    const MetricType type =
        reading.name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge;
    families.push_back({reading.name, reading.help, type, {metric}});
  }
  return families;
}

void Metrics::RecordJob(const Report& report) {
  rows_in_->Increment(static_cast<double>(Total(report.before())));
  rows_out_->Increment(static_cast<double>(Total(report.after())));
  for (const StepReport& step : report.steps) {
    // The step `none` is no method.
    const auto series = methods_.find(step.method);
    if (series == methods_.end()) continue;
    series->second.runs->Increment();
    series->second.seconds->Increment(step.seconds);
  }
}

}  // namespace isoclass
