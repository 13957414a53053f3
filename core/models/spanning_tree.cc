#include "core/models/spanning_tree.h"

#include <algorithm>
#include <numeric>

namespace isoclass {

// Prim's algorithm.
SpanningTree MaximumSpanningTree(const Matrix& weights) {
  const size_t size = weights.rows();
  SpanningTree tree{std::vector<size_t>(size), std::vector<size_t>(size)};
  std::iota(tree.order.begin(), tree.order.end(), 0);
  const auto link = [&](size_t node) { return weights[tree.parents[node]][node]; };
  for (size_t joined = 1; joined < size; ++joined) {
    const std::span<size_t> outside = std::span(tree.order).subspan(joined);
    std::iter_swap(outside.begin(), std::ranges::max_element(outside, {}, link));
    for (const size_t node : outside.subspan(1)) {
      if (weights[outside.front()][node] > link(node)) tree.parents[node] = outside.front();
    }
  }
  return tree;
}

}  // namespace isoclass
