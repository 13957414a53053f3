// The maximum spanning tree of a complete graph.
#pragma once

#include <cstddef>
#include <vector>

#include "core/base/matrix.h"

namespace isoclass {

struct SpanningTree {
  // Node 0, the root, and then each node after its parent.
  std::vector<size_t> order;
  // The root is its own parent.
  std::vector<size_t> parents;
};

// `weights` is symmetric, and has no NaN.
SpanningTree MaximumSpanningTree(const Matrix& weights);

}  // namespace isoclass
