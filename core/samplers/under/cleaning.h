// What cleaners share.
#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "core/samplers/step_context.h"

namespace isoclass {

// Removes those of the distinct `condemned` rows whose class is targeted. A class that would vanish
// stays whole instead; that, and losing over half of a class, are warnings.
absl::StatusOr<Outcome> RemoveRows(StepContext& step, std::span<const RowId> condemned);

}  // namespace isoclass
