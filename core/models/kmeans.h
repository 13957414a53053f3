// k-means: a k-means++ start, then Lloyd's steps until no point moves, or 300 of them.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/job/random.h"
#include "core/neighbors/metric.h"

namespace isoclass {

struct Clustering {
  size_t size() const { return centres.size(); }

  Points centres;
  // For each point, its cluster and its squared distance to the centre. No cluster is empty.
  std::vector<int32_t> clusters;
  std::vector<double> distances;
};

// `metric` must be NumbersOnly. There are fewer than `k` clusters if there are fewer distinct
// points. It ends with the first step that moves at most `settled` points to another cluster.
absl::StatusOr<Clustering> KMeans(const Metric& metric, const Points& points, size_t k,
                                  Random random, Monitor& monitor, size_t settled = 0);

// Gives each of `points` the nearest of `centres`, the first of equals. A cluster may be empty.
absl::StatusOr<Clustering> AssignToCentres(const Metric& metric, const Points& points,
                                           Points centres, Monitor& monitor);

}  // namespace isoclass
