// Turns a candidate's held-out predictions into entries of the leaderboard.
#pragma once

#include <span>
#include <vector>

#include "core/tune/candidates.h"
#include "core/tune/fold.h"
#include "core/tune/splits.h"
#include "core/tune/tuning.h"

namespace isoclass {

// `trials` are those of the first two or more splits. With two classes the last entry has a tuned
// threshold; before it, for a baseline or a listed pipeline, comes one with the default threshold,
// if that matters to the metric.
std::vector<Entry> EntriesOf(const Problem& problem, const Validation& validation,
                             const Candidate& candidate, std::span<const Trial> trials);

// The sample's, with divisor n - 1.
double StandardDeviation(std::span<const double> values);

}  // namespace isoclass
