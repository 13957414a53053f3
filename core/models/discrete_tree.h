// A Chow-Liu tree over the discretised columns of one class, and a Gibbs sampler on it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/job/random.h"
#include "core/models/spanning_tree.h"
#include "core/table/dataset.h"

namespace isoclass {

class DiscreteTree {
 public:
  // A bin of a numeric column, or a category. Null is one more.
  using Level = uint16_t;

  static constexpr size_t kMaxLevels = 4096;

  // Cuts each numeric column at its quantiles into at most `bins`. Fails past kMaxLevels
  // categories or kMaxModelColumns.
  static absl::StatusOr<DiscreteTree> Fit(const Table& rows, size_t bins, const Monitor& monitor);

  size_t columns() const { return columns_.size(); }
  const SpanningTree& tree() const { return tree_; }

  // The levels of one of the fitted rows.
  std::vector<Level> StateOf(RowId row) const;

  // Redraws each column in turn, given the others.
  void Sweep(std::span<Level> state, Random& random) const;

  // A random one of the fitted rows that have `level` in `column`.
  RowId RowWith(size_t column, Level level, Random& random) const;

 private:
  struct Variable {
    std::vector<Level> levels;
    size_t level_count;
    RowsByCode rows;
    // Row p holds the chance of each level, given that the parent has level p. The root has one
    // row.
    std::vector<float> given_parent;
    // Row c holds the chance of level c, given each level of the parent.
    std::vector<float> likelihoods;
    std::vector<size_t> children;
  };

  static double MutualInformation(const Variable& a, const Variable& b);
  void Link(size_t column);

  std::vector<Variable> columns_;
  SpanningTree tree_;
};

}  // namespace isoclass
