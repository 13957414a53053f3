// The exact neighbour search as a job of its own.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/job/limits.h"
#include "core/neighbors/reference_search.h"

namespace isoclass {

struct NearestJob {
  size_t k = 5;
  // So many of the last rows ask, and only the others answer. At 0 each row asks for its nearest
  // among all the others.
  size_t query_rows = 0;
  Scale scale = Scale::kStandard;
  // Of each feature in a larger table, to measure by in place of the rows that answer.
  std::vector<Summary> summaries;
};

// The lists are shorter than k if fewer rows answer. A label is optional, and only breaks ties.
absl::StatusOr<Matches> FindNearest(const Table& table, const NearestJob& job, Monitor& monitor,
                                    const Limits& limits = {});

}  // namespace isoclass
