#include "core/samplers/allocation.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace isoclass {
namespace {

// As std::lower_bound, but without branches, which random keys would mispredict half the time.
template <typename T>
size_t LowerBound(std::span<const T> sorted, T key) {
  size_t first = 0;
  for (size_t size = sorted.size(); size > 1; size -= size / 2) {
    first += static_cast<size_t>(sorted[first + (size / 2) - 1] < key) * (size / 2);
  }
  return first;
}

}  // namespace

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
std::vector<RowId> DrawDistinct(size_t count, size_t size, Random random) {
  std::vector<RowId> items;
  items.reserve(count);
  std::vector<bool> drawn(size);
  for (size_t last = size - count; last < size; ++last) {
    const size_t item = random.Below(last + 1);
    items.push_back(static_cast<RowId>(drawn[item] ? last : item));
    drawn[items.back()] = true;
  }
  return items;
}

RowMask PickDistinct(size_t count, size_t size, Random random) {
  RowMask picked(size);
  for (const RowId item : DrawDistinct(count, size, random)) picked[item] = 1;
  return picked;
}

std::vector<size_t> Spread(size_t total, size_t items, Random random) {
  const RowMask gets_more = PickDistinct(total % items, items, random);
  std::vector<size_t> shares(items, total / items);
  for (size_t i = 0; i < items; ++i) shares[i] += gets_more[i];
  return shares;
}

WeightedChoice::WeightedChoice(std::vector<double> weights) : ends_(std::move(weights)) {
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
}

size_t WeightedChoice::Draw(Random& random) const {
  // From above 0 up to the total, so that an item of weight 0 is never hit.
  return LowerBound<double>(ends_, (1 - random.Uniform()) * ends_.back());
}

ShareIndex::ShareIndex(std::vector<size_t> shares) : ends_(std::move(shares)) {
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
}

size_t ShareIndex::ItemOf(size_t index) const { return LowerBound<size_t>(ends_, index + 1); }

}  // namespace isoclass
