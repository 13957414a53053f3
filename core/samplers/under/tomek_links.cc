#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

// Every link has an end outside the largest class. So search from those rows, and then only from
// the rows of the largest class that they point to.
absl::StatusOr<std::vector<RowId>> LinkedRows(StepContext& step) {
  const std::vector<ClassId>& labels = step.data().labels;
  ClassId largest = 0;
  for (ClassId label = 0; label < step.classes().size(); ++label) {
    if (step.SizeOf(label) > step.SizeOf(largest)) largest = label;
  }
  RowMask asked(labels.size());
  std::ranges::transform(labels, asked.begin(), [&](ClassId label) { return label != largest; });
  const std::vector<RowId> outside = RowsIn(asked);
  ISOCLASS_ASSIGN_OR_RETURN(const auto search, step.SearchAllRows(outside.size()));

  std::vector<RowId> nearest(labels.size(), kNoRow);
  const auto ask = [&](std::span<const RowId> rows) -> absl::Status {
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> found, search->NearestForeign(rows, 1));
    for (size_t i = 0; i < rows.size(); ++i) nearest[rows[i]] = found[i];
    return absl::OkStatus();
  };
  ISOCLASS_RETURN_IF_ERROR(ask(outside));
  std::vector<RowId> pointed_to;
  for (const RowId row : outside) {
    const RowId other = nearest[row];
    if (other != kNoRow && std::exchange(asked[other], 1) == 0) pointed_to.push_back(other);
  }
  ISOCLASS_RETURN_IF_ERROR(ask(pointed_to));

  std::vector<RowId> linked;
  for (const std::span<const RowId> rows : {std::span(outside), {pointed_to}}) {
    for (const RowId row : rows) {
      if (nearest[row] != kNoRow && nearest[nearest[row]] == row) linked.push_back(row);
    }
  }
  return linked;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> linked, LinkedRows(step));
  return RemoveRows(step, linked);
}

}  // namespace

Method methods::TomekLinks() {
  return {.name = "tomek_links",
          .summary = "Removes rows of different classes that are each other's nearest row.",
          .citation = "Tomek 1976",
          .direction = Direction::kClean,
          .run = Run};
}

}  // namespace isoclass
