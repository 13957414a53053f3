#include "core/models/coordinates.h"

#include <cmath>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace isoclass {

Coordinates::Coordinates(const Metric& metric) : metric_(metric.NumbersOnly()) {
  for (const double weight : metric.weights()) factors_.push_back(std::sqrt(weight));
}

std::vector<size_t> Coordinates::Columns() const {
  std::vector<size_t> columns;
  for (const auto& numeric : metric_.numeric_columns()) columns.push_back(numeric.column);
  return columns;
}

absl::Status Coordinates::CheckWidth() const {
  if (size() <= kMaxModelColumns) return absl::OkStatus();
  return Invalid("the table has ", size(), " numeric features; the limit of this method is ",
                 kMaxModelColumns);
}

Matrix Coordinates::Of(const Table& features, std::span<const RowId> rows) const {
  Matrix matrix(rows.size(), size());
  ParallelBlocks(rows.size(), RowsPerTask(features), [&](size_t begin, size_t end) {
    const Points points = metric_.Load(features, rows.subspan(begin, end - begin));
    for (size_t i = 0; i < points.size(); ++i) {
      for (size_t j = 0; j < size(); ++j) {
        matrix[begin + i][j] =
            (points[i].numbers[j] - metric_.numeric_columns()[j].mean) * factors_[j];
      }
    }
  });
  return matrix;
}

void Coordinates::ToCells(std::span<double> coordinates) const {
  for (size_t j = 0; j < size(); ++j) {
    coordinates[j] = metric_.numeric_columns()[j].mean + (coordinates[j] / factors_[j]);
  }
}

}  // namespace isoclass
