// Ranks the rows of one class by the sum of their distances to k of some references.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/neighbors/reference_search.h"

namespace isoclass {

inline constexpr double kUnranked = std::numeric_limits<double>::infinity();

struct Ranking {
  // Writes the sum for the k nearest to scores[row].
  absl::Status ScoreNearest(const ReferenceSearch& search, std::span<const RowId> queries,
                            std::vector<double>& scores) const;

  // The sum for each row's k nearest, or its k farthest. Only the lowest `count` are exact.
  absl::StatusOr<std::vector<double>> ToNearest() const;
  absl::StatusOr<std::vector<double>> ToFarthest() const;

  const Metric& metric;
  Monitor& monitor;
  const Points& references;
  Points rows;
  size_t k;
  // How many rows are to stay.
  size_t count;
};

}  // namespace isoclass
