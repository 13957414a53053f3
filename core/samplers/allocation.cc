#include "core/samplers/allocation.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace isoclass {

std::vector<size_t> Split(size_t total, std::span<const double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<size_t> shares(weights.size());
  std::vector<double> remainders(weights.size());
  std::vector<size_t> order;
  size_t given = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    const double exact = static_cast<double>(total) * weights[i] / sum;
    shares[i] = std::min(static_cast<size_t>(exact), total - given);
    remainders[i] = exact - static_cast<double>(shares[i]);
    given += shares[i];
    if (weights[i] > 0) order.push_back(i);
  }
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return remainders[i]; });
  for (size_t i = 0; given < total; ++i, ++given) ++shares[order[i % order.size()]];
  return shares;
}

// Floyd's algorithm.
RowMask PickDistinct(size_t count, size_t size, Random random) {
  RowMask picked(size);
  for (size_t last = size - count; last < size; ++last) {
    const size_t item = random.Below(last + 1);
    picked[picked[item] != 0 ? last : item] = 1;
  }
  return picked;
}

ShareIndex::ShareIndex(std::vector<size_t> shares) : ends_(std::move(shares)) {
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
}

size_t ShareIndex::ItemOf(size_t index) const {
  return std::ranges::upper_bound(ends_, index) - ends_.begin();
}

}  // namespace isoclass
