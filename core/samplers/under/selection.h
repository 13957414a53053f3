// What under-samplers that rank rows share.
#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/samplers/step_context.h"

namespace isoclass {

// Marks the `count` lowest of `scores`, ties to the lower index.
RowMask KeepLowest(std::span<const double> scores, size_t count);

// Calls `choose` for each targeted class that has to shrink but not vanish. It marks which of the
// class's rows stay, and may add rows to the outcome.
absl::StatusOr<Outcome> ShrinkEachClass(
    StepContext& step, absl::FunctionRef<absl::StatusOr<RowMask>(const Target&, Outcome&)> choose);

}  // namespace isoclass
