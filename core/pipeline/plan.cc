#include "core/pipeline/plan.h"

#include "absl/base/no_destructor.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/pipeline/step_syntax.h"
#include "core/samplers/catalogue.h"

namespace isoclass {
namespace {

absl::StatusOr<const Method*> MethodOf(const Step& step) {
  static const absl::NoDestructor<Method> kNothing(
      Method{.name = std::string(kNoSteps),
             .direction = Direction::kClean,
             .measures = false,
             .division = {.way = Way::kNothing},
             .run = [](StepContext&) { return absl::StatusOr<Outcome>(Outcome()); }});
  if (LooselyEqual(step.method, kNoSteps)) return &*kNothing;
  return FindMethod(step.method);
}

absl::Status Append(const Step& step, Plan& plan) {
  ISOCLASS_ASSIGN_OR_RETURN(const Method* method, MethodOf(step));
  ISOCLASS_ASSIGN_OR_RETURN(Arguments arguments,
                            BindStep(step, method->name, method->direction, method->parameters));
  if (method->expand != nullptr) {
    for (const Step& part : method->expand(step.strategy, arguments)) {
      ISOCLASS_RETURN_IF_ERROR(Append(part, plan));
    }
    return absl::OkStatus();
  }
  if (plan.size() == kMaxSteps) return Invalid("a pipeline has at most ", kMaxSteps, " steps");
  plan.push_back({method, step.strategy, std::move(arguments)});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Step>> StepsOf(const Job& job) {
  if (const auto* text = std::get_if<std::string>(&job.steps)) return ParseSteps(*text);
  return std::get<std::vector<Step>>(job.steps);
}

absl::StatusOr<Arguments> BindStep(const Step& step, std::string_view method, Direction direction,
                                   std::span<const Parameter> parameters) {
  ISOCLASS_RETURN_IF_ERROR(WithPlace(ValidateStrategy(step.strategy, direction),
                                     absl::StrCat(method, ": sampling_strategy")));
  absl::StatusOr<Arguments> arguments = Arguments::Bind(parameters, step.parameters);
  if (!arguments.ok()) return WithPlace(arguments.status(), method);
  return arguments;
}

absl::StatusOr<Plan> MakePlan(const Job& job) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Step> steps, StepsOf(job));
  if (steps.empty()) return Invalid("a pipeline needs at least one step");
  Plan plan;
  for (const Step& step : steps) ISOCLASS_RETURN_IF_ERROR(Append(step, plan));
  return plan;
}

absl::Status CheckLabels(const Plan& plan, const Classes& classes) {
  for (size_t index = 0; index < plan.size(); ++index) {
    const auto check = [&](std::string_view parameter, std::string_view label) {
      const absl::Status status = classes.Find(label).status();
      return WithPlace(status, absl::StrCat(StepName(plan, index), ": ", parameter));
    };
    for (const std::string& label : LabelsIn(plan[index].strategy)) {
      ISOCLASS_RETURN_IF_ERROR(check("sampling_strategy", label));
    }
    for (const auto& [parameter, value] : plan[index].arguments.values()) {
      if (const auto* numbers = std::get_if<ClassNumbers>(&value)) {
        for (const auto& entry : *numbers) ISOCLASS_RETURN_IF_ERROR(check(parameter, entry.first));
      }
    }
  }
  return absl::OkStatus();
}

std::string StepName(const Plan& plan, size_t index) {
  const std::string& name = plan[index].method->name;
  return plan.size() == 1 ? name
                          : absl::StrCat(name, " (step ", index + 1, " of ", plan.size(), ")");
}

}  // namespace isoclass
