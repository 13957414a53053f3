// Rows that a step adds, as a recipe: any slice of them can be made at any time, on any thread.
//
// This is the one place that makes cells. A number moves from the parent's towards the partner's;
// an integer is then rounded to the nearest and saturates. A category is the parent's. A cell is
// null exactly when the parent's is, and is the parent's when only the partner's is null.
#pragma once

#include <functional>
#include <memory>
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
};

struct NewRows {
  // Writes rows [first, first + size) to `features` and `lineage`, from their row `at` on.
  // `features` must be allocated like the pool's.
  void Write(size_t first, size_t size, Table& features, Lineage& lineage, size_t at) const;

  ClassId label = 0;
  size_t count = 0;
  // The rows that the new ones come from. A small pool of its own stays in cache.
  std::shared_ptr<const Dataset> pool;
  // Row i draws from random.Fork(i).
  Random random;

  // The functions must own what they use, since they outlive the step.
  std::function<Origin(size_t index, Random&)> origin;
  // Optional: the pool row whose cell a categorical column takes, where the parent's is not null.
  std::function<RowId(RowId parent, size_t column, Random&)> donor;
  // Optional: for each column, the deviation of normal noise to add to its numbers.
  std::vector<double> noise;
};

// Exact copies of the given rows of `pool`, in that order.
NewRows CopiesOf(std::shared_ptr<const Dataset> pool, std::vector<RowId> rows, ClassId label = 0);

}  // namespace isoclass
