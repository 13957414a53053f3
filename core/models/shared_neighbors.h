// DRSNN: clusters by the density ratio of shared nearest neighbours (Zhu, Lin and Liu 2020).
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/neighbors/search.h"

namespace isoclass {

struct Modes {
  // The rows of each cluster, ascending. A row on a border may be in several.
  std::vector<std::vector<RowId>> members;
  // For each row, the last cluster that has it; -1 for an outlier.
  std::vector<int32_t> owners;
  std::vector<int64_t> densities;
};

// `nearest` has a list for each row. A row is a core if its density is at least `threshold` times
// the mean of those of its `kappa` most similar rows. Takes time quadratic in the rows.
absl::StatusOr<Modes> FindModes(const NeighborLists& nearest, size_t kappa, double threshold,
                                const Monitor& monitor);

}  // namespace isoclass
