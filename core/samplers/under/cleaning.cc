#include "core/samplers/under/cleaning.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/job/warning.h"

namespace isoclass {

Cleaning::Cleaning(StepContext& step)
    : step_(step),
      present_(step.data().rows(), 1),
      sizes_(step.sizes().begin(), step.sizes().end()) {}

absl::StatusOr<Cleaning::Pass> Cleaning::Remove(std::span<const RowId> condemned,
                                                std::span<const Target> targets) {
  const std::vector<ClassId>& labels = step_.data().labels;
  std::vector<size_t> losses(sizes_.size());
  for (const RowId row : condemned) ++losses[labels[row]];
  const std::vector<size_t> before = sizes_;
  ISOCLASS_ASSIGN_OR_RETURN(const Pass pass, Settle(losses, targets));
  for (const RowId row : condemned) {
    if (sizes_[labels[row]] < before[labels[row]]) present_[row] = 0;
  }
  return pass;
}

absl::StatusOr<Cleaning::Pass> Cleaning::Settle(std::span<const size_t> losses,
                                                std::span<const Target> targets) {
  Pass pass;
  for (const Target& target : targets) {
    const size_t lost = losses[target.label];
    if (lost == sizes_[target.label]) {
      pass.spared_a_class = true;
      ISOCLASS_RETURN_IF_ERROR(step_.Warn(warning_code::kClassSpared, target.label,
                                          "would have lost every row, so it stays as it was"));
      continue;
    }
    sizes_[target.label] -= lost;
    pass.removed += lost;
  }
  return pass;
}

absl::StatusOr<Outcome> Cleaning::Finish() && {
  for (ClassId label = 0; label < sizes_.size(); ++label) {
    const size_t before = step_.SizeOf(label);
    if (2 * sizes_[label] >= before) continue;
    ISOCLASS_RETURN_IF_ERROR(
        step_.Warn(warning_code::kHeavyCleaning, label,
                   absl::StrCat("loses ", before - sizes_[label], " of its ", before, " rows")));
  }
  return Outcome{.keep = std::move(present_)};
}

absl::StatusOr<Outcome> RemoveRows(StepContext& step, std::span<const RowId> condemned) {
  Cleaning cleaning(step);
  ISOCLASS_RETURN_IF_ERROR(cleaning.Remove(condemned, step.targets()).status());
  return std::move(cleaning).Finish();
}

// Every link has an end outside the largest class. So search from those rows, and then only from
// the rows of the largest class that they point to.
absl::StatusOr<std::vector<RowId>> TomekLinkedRows(StepContext& step, const Dataset& data) {
  RowMask asked(data.rows());
  std::ranges::transform(data.labels, asked.begin(),
                         [largest = step.Majority()](ClassId label) { return label != largest; });
  std::vector<RowId> rows = RowsIn(asked);
  const NeighborSearch search({step.metric(), data.features}, data.labels, rows.size(),
                              step.monitor());
  std::vector<RowId> nearest(data.rows(), kNoRow);
  const auto ask = [&](std::span<const RowId> queries) -> absl::Status {
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> found, search.NearestForeign(queries, 1));
    for (size_t i = 0; i < queries.size(); ++i) nearest[queries[i]] = found[i];
    return absl::OkStatus();
  };
  ISOCLASS_RETURN_IF_ERROR(ask(rows));
  const size_t outside = rows.size();
  for (size_t i = 0; i < outside; ++i) {
    const RowId other = nearest[rows[i]];
    if (other != kNoRow && std::exchange(asked[other], 1) == 0) rows.push_back(other);
  }
  ISOCLASS_RETURN_IF_ERROR(ask(std::span(rows).subspan(outside)));
  std::erase_if(rows,
                [&](RowId row) { return nearest[row] == kNoRow || nearest[nearest[row]] != row; });
  return rows;
}

}  // namespace isoclass
