#include "proto/codec/job_codec.h"

#include <algorithm>

#include "absl/functional/overload.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

using ProtoValue = google::protobuf::Value;

// The wire enums list the core's values in order, after UNSPECIFIED.
static_assert(v1::NAMED_STRATEGY_ALL == static_cast<int>(NamedStrategy::kAll) + 1);
static_assert(v1::PARAMETER_TYPE_NUMBER_BY_CLASS ==
              static_cast<int>(ParameterType::kNumberByClass) + 1);

ProtoValue EncodeValue(const Value& value) {
  ProtoValue message;
  std::visit(
      absl::Overload{[&](std::monostate) { message.set_null_value(google::protobuf::NULL_VALUE); },
                     [&](double number) { message.set_number_value(number); },
                     [&](const std::string& word) { message.set_string_value(word); },
                     [&](const ClassNumbers& numbers) {
                       auto& fields = *message.mutable_struct_value()->mutable_fields();
                       for (const auto& [label, number] : numbers)
                         fields[label].set_number_value(number);
                     }},
      value);
  return message;
}

absl::StatusOr<Value> DecodeValue(std::string_view name, const ProtoValue& message) {
  const auto refuse = [&] {
    return Invalid("parameter ", Quoted(name),
                   " must be a number, a string, a bool, or an object from labels to numbers");
  };
  if (message.has_number_value()) return message.number_value();
  if (message.has_string_value()) return message.string_value();
  if (message.has_bool_value()) return std::string(message.bool_value() ? "true" : "false");
  if (message.has_null_value()) return Value();
  if (!message.has_struct_value()) return refuse();
  ClassNumbers numbers;
  for (const auto& [label, number] : message.struct_value().fields()) {
    if (!number.has_number_value()) return refuse();
    numbers.emplace_back(label, number.number_value());
  }
  std::ranges::sort(numbers, {}, &ClassNumbers::value_type::first);  // A map has no order.
  return numbers;
}

v1::SamplingStrategy EncodeStrategy(const Strategy& strategy) {
  v1::SamplingStrategy message;
  std::visit(absl::Overload{[&](NamedStrategy name) {
                              message.set_named(
                                  static_cast<v1::NamedStrategy>(static_cast<int>(name) + 1));
                            },
                            [&](Ratio ratio) { message.set_ratio(ratio); },
                            [&](const ClassSizes& sizes) {
                              auto& rows = *message.mutable_sizes()->mutable_rows();
                              for (const auto& [label, size] : sizes) rows[label] = size;
                            },
                            [&](const ClassList& labels) {
                              message.mutable_classes()->mutable_labels()->Assign(labels.begin(),
                                                                                  labels.end());
                            }},
             strategy);
  return message;
}

absl::StatusOr<Strategy> DecodeStrategy(const v1::SamplingStrategy& message) {
  if (message.has_ratio()) return message.ratio();
  if (message.has_classes()) {
    return ClassList(message.classes().labels().begin(), message.classes().labels().end());
  }
  if (message.has_sizes()) {
    ClassSizes sizes(message.sizes().rows().begin(), message.sizes().rows().end());
    std::ranges::sort(sizes);
    return sizes;
  }
  if (!v1::NamedStrategy_IsValid(message.named())) {
    return Invalid("there is no named strategy ", static_cast<int>(message.named()));
  }
  return static_cast<NamedStrategy>(std::max<int>(message.named(), 1) - 1);
}

}  // namespace

v1::Scale EncodeScale(Scale scale) {
  return scale == Scale::kNone ? v1::SCALE_NONE : v1::SCALE_STANDARD;
}

absl::StatusOr<Scale> DecodeScale(v1::Scale scale) {
  if (!v1::Scale_IsValid(scale)) return Invalid("there is no scale ", static_cast<int>(scale));
  return scale == v1::SCALE_NONE ? Scale::kNone : Scale::kStandard;
}

v1::Job EncodeJob(const Job& job) {
  v1::Job message;
  message.set_seed(job.seed);
  message.set_scale(EncodeScale(job.scale));
  message.set_strict(job.strict);
  if (const auto* text = std::get_if<std::string>(&job.steps)) {
    message.set_steps_text(*text);
    return message;
  }
  for (const Step& step : std::get<std::vector<Step>>(job.steps)) {
    v1::Step* out = message.add_steps();
    out->set_method(step.method);
    *out->mutable_sampling_strategy() = EncodeStrategy(step.strategy);
    for (const auto& [name, value] : step.parameters) {
      (*out->mutable_parameters())[name] = EncodeValue(value);
    }
  }
  return message;
}

absl::StatusOr<Job> DecodeJob(const v1::Job& message) {
  Job job{.seed = message.seed(), .strict = message.strict()};
  ISOCLASS_ASSIGN_OR_RETURN(job.scale, DecodeScale(message.scale()));
  if (message.has_steps_text()) job.steps = message.steps_text();
  if (message.steps().empty()) return job;
  if (message.has_steps_text()) return Invalid("give steps or steps_text, not both");

  std::vector<Step> steps;
  for (const v1::Step& in : message.steps()) {
    Step& step = steps.emplace_back(in.method());
    ISOCLASS_ASSIGN_OR_RETURN(step.strategy, DecodeStrategy(in.sampling_strategy()));
    for (const auto& [name, value] : in.parameters()) {
      ISOCLASS_ASSIGN_OR_RETURN(step.parameters[name], DecodeValue(name, value));
    }
  }
  job.steps = std::move(steps);
  return job;
}

v1::Warning EncodeWarning(const Warning& warning) {
  v1::Warning message;
  message.set_code(warning.code);
  message.set_message(warning.message);
  if (warning.label) message.set_label(*warning.label);
  if (warning.group) message.set_group(*warning.group);
  if (warning.step) message.set_step(*warning.step);
  return message;
}

v1::Report EncodeReport(const Report& report) {
  const auto assign = [](auto* field, const auto& values) {
    field->Assign(values.begin(), values.end());
  };
  v1::Report message;
  assign(message.mutable_classes(), report.classes);
  for (const StepReport& step : report.steps) {
    v1::StepReport* out = message.add_steps();
    out->set_method(step.method);
    assign(out->mutable_counts_before(), step.before);
    assign(out->mutable_counts_after(), step.after);
    out->set_seconds(step.seconds);
  }
  for (const Warning& warning : report.warnings) *message.add_warnings() = EncodeWarning(warning);
  message.set_unlisted_warnings(report.unlisted_warnings);
  assign(message.mutable_priors_before(), Priors(report.before()));
  assign(message.mutable_priors_after(), Priors(report.after()));
  message.set_seconds(report.seconds);
  return message;
}

absl::StatusOr<Report> DecodeReport(const v1::Report& message) {
  Report report{.classes = {message.classes().begin(), message.classes().end()},
                .unlisted_warnings = message.unlisted_warnings(),
                .seconds = message.seconds()};
  if (message.steps().empty()) return Invalid("the report has no steps");
  for (const v1::StepReport& step : message.steps()) {
    if (step.counts_before_size() != message.classes_size() ||
        step.counts_after_size() != message.classes_size()) {
      return Invalid("the report's counts do not match its classes");
    }
    report.steps.push_back({step.method(),
                            {step.counts_before().begin(), step.counts_before().end()},
                            {step.counts_after().begin(), step.counts_after().end()},
                            step.seconds()});
  }
  for (const v1::Warning& in : message.warnings()) {
    Warning& warning = report.warnings.emplace_back(in.code(), in.message());
    if (in.has_label()) warning.label = in.label();
    if (in.has_group()) warning.group = in.group();
    if (in.has_step()) warning.step = in.step();
  }
  return report;
}

v1::Method EncodeMethod(const Method& method) {
  v1::Method message;
  message.set_name(method.name);
  message.set_family(method.Family());
  message.set_summary(method.summary);
  message.set_citation(method.citation);
  message.set_notes(method.notes);
  for (const Parameter& parameter : method.parameters) {
    v1::Parameter* out = message.add_parameters();
    out->set_name(parameter.name);
    out->set_summary(parameter.summary);
    out->set_type(static_cast<v1::ParameterType>(static_cast<int>(parameter.type) + 1));
    *out->mutable_default_value() = EncodeValue(parameter.default_value);
    out->set_min(parameter.min);
    out->set_max(parameter.max);
    out->mutable_choices()->Assign(parameter.choices.begin(), parameter.choices.end());
  }
  return message;
}

}  // namespace isoclass
