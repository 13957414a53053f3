#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"
#include "core/samplers/under/editing.h"
#include "core/samplers/vote.h"

namespace isoclass {
namespace {

// The neighbours of each minority row that loses a vote. As in imbalanced-learn, the voters are the
// row itself and all but the last of its neighbours.
absl::StatusOr<std::vector<RowId>> MisleadingRows(StepContext& step, const NeighborSearch& search,
                                                  size_t k) {
  const std::vector<ClassId>& labels = step.data().labels;
  const ClassId minority = step.Minority();
  const std::span<const RowId> rows = step.RowsOf(minority);
  ISOCLASS_ASSIGN_OR_RETURN(const NeighborLists nearest, search.Nearest(rows, k));
  const double least_size =
      step.arguments().Number("threshold_cleaning") * static_cast<double>(rows.size());
  std::vector<RowId> misleading;
  for (size_t i = 0; i < rows.size(); ++i) {
    std::vector<ClassId> votes = Pick(labels, nearest[i]);
    votes.back() = minority;
    if (Winner(std::span(votes)) == minority) continue;
    for (const RowId row : nearest[i]) {
      if (static_cast<double>(step.SizeOf(labels[row])) > least_size) misleading.push_back(row);
    }
  }
  return misleading;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k, step.NeighborCount("n_neighbors"));
  const Editing editing(step, /*by_vote=*/true);
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<RowId> condemned,
                            editing.Condemned(step.RowsOf(step.targets()), k));
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> misleading,
                            MisleadingRows(step, editing.search(), k));
  condemned.insert(condemned.end(), misleading.begin(), misleading.end());
  SortDistinct(condemned);
  return RemoveRows(step, condemned);
}

}  // namespace

Method methods::NeighbourhoodCleaning() {
  return {.name = "neighbourhood_cleaning",
          .summary =
              "Removes rows that their neighbours outvote, and the neighbours that outvote a "
              "minority row.",
          .citation = "Laurikkala 2001",
          .direction = Direction::kClean,
          .parameters = {Parameter::Neighbors("n_neighbors", "Nearest rows that vote.", 3),
                         Parameter::Number("threshold_cleaning",
                                           "A class loses such neighbours only if it is over this "
                                           "multiple of the minority's size.",
                                           0.5, 0, 1e9)},
          .run = Run};
}

}  // namespace isoclass
