#include "server/metrics.h"

#include "core/samplers/catalogue.h"

namespace isoclass {

Metrics::Metrics() {
  const auto counters = [&](const char* name, const char* help) -> auto& {
    return prometheus::BuildCounter().Name(name).Help(help).Register(*registry_);
  };
  auto& calls = counters("isoclass_calls_total", "Finished calls, by status code.");
  auto& durations = prometheus::BuildHistogram()
                        .Name("isoclass_call_duration_seconds")
                        .Help("Time from the start of a call to its status.")
                        .Register(*registry_);
  auto& in_flight = prometheus::BuildGauge()
                        .Name("isoclass_calls_in_flight")
                        .Help("Calls that have started and not finished.")
                        .Register(*registry_);
  const prometheus::Histogram::BucketBoundaries buckets = {0.001, 0.005, 0.025, 0.1, 0.25, 1,
                                                           2.5,   10,    30,    120, 600};
  for (const auto& [rpc, name] :
       {std::pair(Rpc::kResample, "Resample"), std::pair(Rpc::kListMethods, "ListMethods"),
        std::pair(Rpc::kChooseRoles, "ChooseRoles")}) {
    RpcSeries& series = rpcs_[rpc];
    for (size_t code = 0; code < kCodes; ++code) {
      const std::string code_name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
      series.calls[code] = &calls.Add({{"rpc", name}, {"code", code_name}});
    }
    series.duration = &durations.Add({{"rpc", name}}, buckets);
    series.in_flight = &in_flight.Add({{"rpc", name}});
  }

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

Metrics::Clock::time_point Metrics::BeginCall(Rpc rpc) {
  rpcs_.at(rpc).in_flight->Increment();
  return Clock::now();
}

void Metrics::EndCall(Rpc rpc, Clock::time_point start, absl::StatusCode code) {
  const RpcSeries& series = rpcs_.at(rpc);
  series.calls.at(static_cast<size_t>(code))->Increment();
  series.duration->Observe(std::chrono::duration<double>(Clock::now() - start).count());
  series.in_flight->Decrement();
}

void Metrics::RecordJob(const Report& report) {
  rows_in_->Increment(static_cast<double>(Total(report.before())));
  rows_out_->Increment(static_cast<double>(Total(report.after())));
  for (const StepReport& step : report.steps) {
    const MethodSeries& series = methods_.at(step.method);
    series.runs->Increment();
    series.seconds->Increment(step.seconds);
  }
}

}  // namespace isoclass
