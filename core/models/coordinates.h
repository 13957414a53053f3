// The numeric features as a matrix for models: nulls filled with the mean, centred, and weighted as
// the metric weights them. Constant columns are left out.
#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "core/base/matrix.h"
#include "core/neighbors/metric.h"

namespace isoclass {

class Coordinates {
 public:
  explicit Coordinates(const Metric& metric);

  size_t size() const { return factors_.size(); }
  // The feature column behind each coordinate.
  std::vector<size_t> Columns() const;

  // Refuses more than kMaxModelColumns.
  absl::Status CheckWidth() const;

  Matrix Of(const Table& features, std::span<const RowId> rows) const;
  Matrix Of(const Table& features) const { return Of(features, AllRows(features.rows)); }

  // Turns coordinates back into the values of their columns.
  void ToCells(std::span<double> coordinates) const;

 private:
  Metric metric_;
  std::vector<double> factors_;
};

}  // namespace isoclass
