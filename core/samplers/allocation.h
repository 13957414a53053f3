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
std::vector<RowId> DrawDistinct(size_t count, size_t size, Random random);
RowMask PickDistinct(size_t count, size_t size, Random random);

// Equal shares; what does not divide goes to distinct items picked at random.
std::vector<size_t> Spread(size_t total, size_t items, Random random);

// Draws items in proportion to their weights, which must not all be 0.
class WeightedChoice {
 public:
  explicit WeightedChoice(std::vector<double> weights);

  size_t Draw(Random& random) const;

 private:
  std::vector<double> ends_;
};

// Maps the index of a new row to the item whose share it is in.
class ShareIndex {
 public:
  explicit ShareIndex(std::vector<size_t> shares);

  size_t ItemOf(size_t index) const;

 private:
  std::vector<size_t> ends_;
};

}  // namespace isoclass
