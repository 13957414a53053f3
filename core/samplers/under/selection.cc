#include "core/samplers/under/selection.h"

#include <algorithm>

#include "core/base/status.h"

namespace isoclass {

RowMask KeepLowest(std::span<const double> scores, size_t count) {
  std::vector<double> sorted(scores.begin(), scores.end());
  const auto last = sorted.begin() + static_cast<ptrdiff_t>(count - 1);
  std::ranges::nth_element(sorted, last);
  auto ties = std::count(sorted.begin(), last + 1, *last);
  RowMask keep(scores.size());
  for (size_t i = 0; i < scores.size(); ++i)
    keep[i] = scores[i] < *last || (scores[i] == *last && ties-- > 0) ? 1 : 0;
  return keep;
}

absl::StatusOr<Outcome> ShrinkEachClass(
    StepContext& step, absl::FunctionRef<absl::StatusOr<RowMask>(const Target&, Outcome&)> choose) {
  Outcome outcome{.keep = RowMask(step.data().rows(), 1)};
  for (const Target& target : step.targets()) {
    const std::span<const RowId> rows = step.RowsOf(target.label);
    if (target.size == rows.size()) continue;
    RowMask stays(rows.size());
    if (target.size > 0) {
      ISOCLASS_ASSIGN_OR_RETURN(stays, choose(target, outcome));
    }
    for (size_t i = 0; i < rows.size(); ++i) outcome.keep[rows[i]] = stays[i];
  }
  return outcome;
}

}  // namespace isoclass
