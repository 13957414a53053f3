// Wilson's editing: finds the rows whose nearest rows disagree with their class.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/samplers/under/cleaning.h"

namespace isoclass {

class Editing {
 public:
  // A row stays if all its neighbours agree with it or, `by_vote`, if its class wins among them.
  Editing(StepContext& step, bool by_vote);

  const NeighborSearch& search() const { return *search_; }

  // Which of `rows` their k nearest condemn. For each row that has only its own class among them,
  // `witnesses` gets k rows that prove it.
  absl::StatusOr<std::vector<RowId>> Condemned(std::span<const RowId> rows, size_t k,
                                               NeighborLists* witnesses = nullptr) const;

  // Edits the survivors again with each of `neighbor_counts` in turn, resolving the strategy
  // afresh. Stops after a pass that spares a class, that leaves another class below the original
  // minority unless `allow_minority`, or that removes nothing with the last count.
  absl::StatusOr<Outcome> Repeat(std::span<const size_t> neighbor_counts, bool allow_minority);

 private:
  StepContext& step_;
  bool by_vote_;
  std::unique_ptr<NeighborSearch> search_;
};

}  // namespace isoclass
