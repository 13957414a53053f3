// Decision trees and random forests, by LightGBM. Each fit uses one thread, so that it is
// repeatable; run several side by side.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/models/design.h"
#include "core/neighbors/metric.h"

namespace isoclass {

struct ForestOptions {
  // One tree sees all the rows and columns; several see random parts of them.
  size_t trees = 1;
  size_t leaves = 256;
  uint64_t seed = 0;
};

// A table's features as LightGBM reads them.
class TreeData {
 public:
  TreeData(const Metric& metric, const Table& features);

  // Fits trees to whether the `training` rows are `positive`, a mask of all rows, and returns the
  // chance that each of `queries` is. Cancellation is seen between trees.
  absl::StatusOr<std::vector<double>> Predict(std::span<const RowId> training,
                                              std::span<const uint8_t> positive,
                                              std::span<const RowId> queries,
                                              const ForestOptions& options,
                                              const Monitor& monitor) const;

  // At most what one Predict holds, with that many training rows.
  double BytesFor(size_t rows, const ForestOptions& options) const;

 private:
  std::string Parameters(size_t rows, const ForestOptions& options) const;

  size_t numbers_;
  size_t width_;
  Design cells_;
};

}  // namespace isoclass
