#include "core/samplers/under/cleaning.h"

#include "core/base/status.h"
#include "core/job/warning.h"

namespace isoclass {

absl::StatusOr<Outcome> RemoveRows(StepContext& step, std::span<const RowId> condemned) {
  const std::vector<ClassId>& labels = step.data().labels;
  std::vector<size_t> losses(step.classes().size());
  for (const RowId row : condemned) ++losses[labels[row]];

  std::vector<bool> may_lose(losses.size());
  for (const Target& target : step.targets()) {
    const size_t lost = losses[target.label];
    may_lose[target.label] = lost < target.size;
    if (lost == target.size) {
      ISOCLASS_RETURN_IF_ERROR(step.Warn(warning_code::kClassSpared, target.label,
                                         "would have lost every row, so it stays as it was"));
    } else if (2 * lost > target.size) {
      ISOCLASS_RETURN_IF_ERROR(
          step.Warn(warning_code::kHeavyCleaning, target.label,
                    absl::StrCat("loses ", lost, " of its ", target.size, " rows")));
    }
  }

  Outcome outcome{.keep = RowMask(labels.size(), 1)};
  for (const RowId row : condemned) outcome.keep[row] = may_lose[labels[row]] ? 0 : 1;
  return outcome;
}

}  // namespace isoclass
