// A job's steps, checked against the catalogue, with combinations expanded.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/pipeline/job.h"
#include "core/samplers/method.h"

namespace isoclass {

inline constexpr size_t kMaxSteps = 64;

// A step that leaves the table as it is, so that "do not resample" can be written as steps too.
inline constexpr std::string_view kNoSteps = "none";

struct PlannedStep {
  // Has a `run` function.
  const Method* method;
  Strategy strategy;
  Arguments arguments;
};

using Plan = std::vector<PlannedStep>;

// The job's steps as a list, whichever form it has them in.
absl::StatusOr<std::vector<Step>> StepsOf(const Job& job);

// Checks a step's strategy, and binds its arguments, for the method that it names.
absl::StatusOr<Arguments> BindStep(const Step& step, std::string_view method, Direction direction,
                                   std::span<const Parameter> parameters);

// Needs no table, so a bad job can be refused before any data moves.
absl::StatusOr<Plan> MakePlan(const Job& job);

// Requires every label that the plan names to be one of `classes`.
absl::Status CheckLabels(const Plan& plan, const Classes& classes);

// For messages: "smote", or "enn (step 2 of 2)".
std::string StepName(const Plan& plan, size_t index);

}  // namespace isoclass
