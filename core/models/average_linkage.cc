#include "core/models/average_linkage.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace isoclass {

// The nearest-neighbour chain: two clusters that are each other's nearest can merge in any order,
// since a merged cluster is never nearer to a third than the nearer of its parts.
absl::StatusOr<std::vector<int32_t>> AverageLinkage(const Metric& metric, const Points& points,
                                                    double threshold, const Monitor& monitor) {
  const size_t size = points.size();
  std::vector<RowId> open = AllRows(size);
  // In units of the threshold.
  Buffer<float> distances(size * size);
  ParallelBlocks(size, 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end && !monitor.cancelled(); ++i) {
      const std::vector<double> squares = metric.Distances(points[i], points, open);
      for (size_t j = 0; j < size; ++j) {
        const double distance = std::sqrt(squares[j]) / threshold;
        distances[(i * size) + j] = static_cast<float>(std::min(distance, 1e30));
      }
    }
  });

  std::vector<int32_t> merged_into = AllRows(size);
  std::vector<float> sizes(size, 1);
  std::vector<RowId> chain;
  while (open.size() > 1) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    if (chain.empty()) chain.push_back(open.front());
    const RowId top = chain.back();
    float* row = &distances[top * size];
    // Preferring the link before among equals keeps the chain from going round.
    const RowId before = chain.size() > 1 ? chain[chain.size() - 2] : kNoRow;
    RowId nearest = before != kNoRow ? before : open[open.front() == top ? 1 : 0];
    for (const RowId other : open) {
      if (row[other] < row[nearest] && other != top) nearest = other;
    }
    if (row[nearest] <= 1 && nearest != before) {
      chain.push_back(nearest);
      continue;
    }
    // Either it merges into the link before, or nothing will ever be near enough.
    std::erase(open, top);
    chain.pop_back();
    if (row[nearest] > 1) continue;
    chain.pop_back();
    const float share = sizes[top] / (sizes[top] + sizes[nearest]);
    float* kept = &distances[nearest * size];
    for (const RowId other : open) {
      kept[other] += share * (row[other] - kept[other]);
      distances[(other * size) + nearest] = kept[other];
    }
    sizes[nearest] += sizes[top];
    merged_into[top] = nearest;
  }
  for (int32_t& cluster : merged_into) {
    while (merged_into[cluster] != cluster) cluster = merged_into[cluster];
  }
  return merged_into;
}

}  // namespace isoclass
