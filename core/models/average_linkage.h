// Agglomerative clustering by the mean distance between the points of two clusters.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/neighbors/metric.h"

namespace isoclass {

// What AverageLinkage allocates.
inline size_t AverageLinkageBytes(size_t points) { return points * points * sizeof(float); }

// Merges for as long as two clusters are at most `threshold` apart, which is not squared and is
// above 0. Returns each point's cluster, named by one of its points.
absl::StatusOr<std::vector<int32_t>> AverageLinkage(const Metric& metric, const Points& points,
                                                    double threshold, const Monitor& monitor);

}  // namespace isoclass
