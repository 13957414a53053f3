#include "core/samplers/under/editing.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/vote.h"

namespace isoclass {
namespace {

// Removing rows only moves other classes away. So a row that had k of its own class before any
// other is safe, for that k or less, for as long as those witnesses stay. Later passes then judge
// only the few rows that have lost one.
class Alibis {
 public:
  Alibis(size_t rows, size_t k) : k_(k), witnesses_(rows * k, kNoRow) {}

  void Record(std::span<const RowId> rows, const NeighborLists& witnesses,
              std::span<const ClassId> labels) {
    for (size_t i = 0; i < rows.size(); ++i) {
      const bool safe = labels[witnesses[i].back()] == labels[rows[i]];
      if (safe) std::ranges::copy(witnesses[i], &witnesses_[rows[i] * k_]);
    }
  }

  bool Holds(RowId row, const RowMask& present) const {
    return std::ranges::all_of(std::span(witnesses_).subspan(row * k_, k_), [&](RowId witness) {
      return witness != kNoRow && present[witness] != 0;
    });
  }

 private:
  size_t k_;
  std::vector<RowId> witnesses_;
};

}  // namespace

Editing::Editing(StepContext& step, bool by_vote)
    : step_(step), by_vote_(by_vote), search_(step.SearchAllRows(step.data().rows())) {}

absl::StatusOr<std::vector<RowId>> Editing::Condemned(std::span<const RowId> rows, size_t k,
                                                      NeighborLists* witnesses) const {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> foreign,
                            search_->NearestForeign(rows, k, witnesses));
  std::vector<RowId> disputed =
      Pick(rows, RowsWhere(rows.size(), [&](RowId i) { return foreign[i] != kNoRow; }));
  if (!by_vote_) return disputed;

  // Only a row with a foreign neighbour can lose the vote, so only those need their lists.
  ISOCLASS_ASSIGN_OR_RETURN(const NeighborLists neighbors, search_->Nearest(disputed, k));
  const std::vector<ClassId>& labels = step_.data().labels;
  std::vector<ClassId> votes = Pick(labels, neighbors.rows);
  return Pick(disputed, RowsWhere(disputed.size(), [&](RowId i) {
                return Winner(std::span(votes).subspan(i * k, k)) != labels[disputed[i]];
              }));
}

absl::StatusOr<Outcome> Editing::Repeat(std::span<const size_t> neighbor_counts,
                                        bool allow_minority) {
  const std::vector<ClassId>& labels = step_.data().labels;
  const size_t most = neighbor_counts.back();
  const ClassId minority = step_.Minority();
  Alibis alibis(labels.size(), most);
  NeighborLists witnesses;
  if (neighbor_counts.front() < most) {
    const std::vector<RowId> rows = step_.RowsOf(step_.targets());
    ISOCLASS_RETURN_IF_ERROR(search_->NearestForeign(rows, most, &witnesses).status());
    alibis.Record(rows, witnesses, labels);
  }

  Cleaning cleaning(step_);
  size_t rows_left = labels.size();
  for (const size_t wanted : neighbor_counts) {
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Target> targets, step_.TargetsAt(cleaning.sizes()));
    RowMask targeted(step_.classes().size());
    for (const Target& target : targets) targeted[target.label] = 1;
    const RowMask& present = cleaning.present();
    const std::vector<RowId> judged = RowsWhere(labels.size(), [&](RowId row) {
      return present[row] != 0 && targeted[labels[row]] != 0 && !alibis.Holds(row, present);
    });
    const size_t k = std::min(wanted, rows_left - 1);
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> condemned, Condemned(judged, k, &witnesses));
    if (k == most) alibis.Record(judged, witnesses, labels);

    ISOCLASS_ASSIGN_OR_RETURN(const Cleaning::Pass pass, cleaning.Remove(condemned, targets));
    rows_left -= pass.removed;
    search_->SetPresent(present);
    const bool overtaken = std::ranges::any_of(AllRows(targeted.size()), [&](RowId c) {
      return c != minority && cleaning.sizes()[c] > 0 &&
             cleaning.sizes()[c] < step_.SizeOf(minority);
    });
    if (pass.spared_a_class || (overtaken && !allow_minority) ||
        (pass.removed == 0 && wanted == most))
      break;
  }
  return std::move(cleaning).Finish();
}

}  // namespace isoclass
