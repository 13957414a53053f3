// Rows that a step adds, as a recipe: any slice of them can be made at any time, on any thread.
//
// This is the one place that makes cells. A number moves from the parent's towards the partner's;
// an integer is then rounded to the nearest and saturates. A category is the parent's. A cell is
// null exactly when the parent's is, and is the parent's when only the partner's is null.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/job/random.h"
#include "core/table/dataset.h"

namespace isoclass {

// Rows of NewRows::pool. The new row has its parent's class.
struct Origin {
  RowId parent = kNoRow;
  RowId partner = kNoRow;
  // How far towards the partner: 0 is the parent, and 1 the partner.
  double gap = 0;
  // Each column adds its own uniform draw from [0, spread) to the gap.
  double spread = 0;
};

struct NewRows {
  // Writes rows [first, first + size) to `features` and `lineage`, from their row `at` on.
  // `features` must be allocated like the pool's.
  void Write(size_t first, size_t size, Table& features, Lineage& lineage, size_t at) const;

  // The features of those rows, as a table of their own.
  Table Make(size_t first, size_t size) const;

  ClassId label = 0;
  size_t count = 0;
  // The rows that the new ones come from. A small pool of its own stays in cache.
  std::shared_ptr<const Dataset> pool;
  // Row i draws from random.Fork(i).
  Random random;
  // Optional: row i is made as row (*draws)[i] otherwise would be. For keeping some of many draws.
  std::shared_ptr<const std::vector<size_t>> draws;

  // The functions must own what they use, since they outlive the step.
  std::function<Origin(size_t index, Random&)> origin;
  // Optional: the pool row whose cell a categorical column takes; with `donates_numbers`, any
  // column. If either that cell or the parent's is null, the parent's stays.
  std::function<RowId(size_t index, const Origin&, size_t column, Random&)> donor;
  bool donates_numbers = false;
  // Optional: the values of the numeric `model_columns`, in place of the parent's.
  std::function<void(const Origin&, Random&, std::span<double>)> model;
  std::vector<size_t> model_columns;
  // Optional: for each column, the deviation of normal noise to add to its numbers.
  std::vector<double> noise;
};

// Exact copies of the given rows of `pool`, in that order.
NewRows CopiesOf(std::shared_ptr<const Dataset> pool, std::vector<RowId> rows, ClassId label = 0);

}  // namespace isoclass
