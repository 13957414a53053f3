// Shares a number of rows among items.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/job/random.h"
#include "core/table/table.h"

namespace isoclass {

// Shares in proportion to `weights`, which must not all be 0. Each item gets the whole part of its
// share; the largest remainders get one more, ties to the lower index.
std::vector<size_t> Split(size_t total, std::span<const double> weights);

// Picks `count` of `size` items, each subset equally likely.
RowMask PickDistinct(size_t count, size_t size, Random random);

// Maps the index of a new row to the item whose share it is in.
class ShareIndex {
 public:
  explicit ShareIndex(std::vector<size_t> shares);

  size_t ItemOf(size_t index) const;

 private:
  std::vector<size_t> ends_;
};

}  // namespace isoclass
