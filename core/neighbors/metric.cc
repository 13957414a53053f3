#include "core/neighbors/metric.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

double WeightOf(const Moments& moments, Scale scale) {
  if (scale == Scale::kNone) return 1;
  const double weight = 1 / moments.variance;
  if (!std::isfinite(weight)) return 0;
  // Keeping 40 bits drops the rounding that depends on the order of the rows, and gives columns
  // of equal variance equal weights, so that ties between them stay ties.
  constexpr int kBits = 40;
  int exponent = 0;
  const double fraction = std::frexp(weight, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, kBits)), exponent - kBits);
}

absl::Status ExcessiveValue(std::string_view row, const Column& column, std::string_view value) {
  return Invalid("row ", row, " of column ", Quoted(column.name()), " is ", value,
                 "; a feature must be finite and at most ", ShortestText(kMaxMagnitude),
                 " in size");
}

// Requires `whole` to keep the distances between rows with the moments `own` finite.
absl::Status CheckSummary(const Summary& whole, const Moments& own, const Column& column,
                          Scale scale) {
  const Moments& all = whole.moments;
  const double gap = own.count == 0 ? 0 : own.mean - all.mean;
  const double squares = static_cast<double>(own.count) * (own.variance + (gap * gap));
  if (std::abs(all.mean) <= 2 * kMaxMagnitude && all.variance >= 0 && std::isfinite(all.variance) &&
      WeightOf(all, scale) * squares <= 1e12 * kMaxMagnitude * kMaxMagnitude) {
    return absl::OkStatus();
  }
  return Invalid("column ", Quoted(column.name()), " cannot be measured by the mean ",
                 ShortestText(all.mean), " and the variance ", ShortestText(all.variance));
}

}  // namespace

Points Points::Take(std::span<const RowId> chosen) const {
  Points taken(chosen.size(), number_width_, code_width_);
  ParallelBlocks(chosen.size(), PointsPerTask(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) taken.Set(i, (*this)[chosen[i]]);
  });
  return taken;
}

void Points::Set(size_t i, Point point) {
  std::copy_n(point.numbers, number_width_, mutable_numbers(i));
  std::copy_n(point.codes, code_width_, mutable_codes(i));
}

absl::StatusOr<Metric> Metric::Fit(const Dataset& data, Scale scale,
                                   std::span<const Summary> whole) {
  const std::vector<Column>& columns = data.features.columns;
  if (columns.empty()) return Invalid("the table has no feature columns to measure distances by");

  const std::vector<Moments> moments = MomentsOf(data.features);
  std::vector<absl::StatusOr<Codebook>> codebooks(columns.size());
  const size_t columns_per_task = DivideUp(16'384, data.rows() + 1);
  ParallelBlocks(columns.size(), columns_per_task, [&](size_t begin, size_t end) {
    for (size_t j = begin; j < end; ++j) {
      if (!columns[j].field().is_numeric()) codebooks[j] = Codebook::Of(columns[j], data.rows());
    }
  });

  Metric metric;
  for (size_t j = 0; j < columns.size(); ++j) {
    if (!columns[j].field().is_numeric()) {
      ISOCLASS_ASSIGN_OR_RETURN(Codebook codebook, std::move(codebooks[j]));
      if (codebook.size() < 2) continue;
      metric.categorical_.push_back({j, std::make_shared<Codebook>(std::move(codebook))});
      continue;
    }
    const Moments& own = moments[j];
    const Summary summary = whole.empty() ? Summary{own} : whole[j];
    if (summary.excessive_row)
      return ExcessiveValue(*summary.excessive_row, columns[j], "too large");
    if (const RowId row = own.first_excessive_row; row != kNoRow) {
      return ExcessiveValue(absl::StrCat(data.ParentOf(row)), columns[j], columns[j].Text(row));
    }
    ISOCLASS_RETURN_IF_ERROR(CheckSummary(summary, own, columns[j], scale));
    metric.AddNumeric(j, summary, own, data.rows(), scale);
  }
  metric.weights_.resize(RoundUp(metric.weights_.size(), kLanes));
  metric.code_width_ = metric.categorical_.size() + metric.partly_null_.size();
  return metric;
}

void Metric::AddNumeric(size_t column, const Summary& whole, const Moments& own, size_t rows,
                        Scale scale) {
  const Moments& all = whole.moments;
  if (all.count == 0 && own.count == 0) return;
  if (whole.has_nulls || own.count < rows) partly_null_.push_back(column);
  const double weight = WeightOf(all, scale);
  if (all.count > 0 && weight > 0 && (all.variance > 0 || own.variance > 0)) {
    numeric_.push_back({column, all.mean});
    weights_.push_back(weight);
  }
}

Metric Metric::WithMismatchCost(double cost) const {
  Metric metric = *this;
  metric.mismatch_cost_ = cost;
  return metric;
}

Metric Metric::NumbersOnly() const {
  Metric metric = *this;
  metric.categorical_.clear();
  metric.partly_null_.clear();
  metric.code_width_ = 0;
  return metric;
}

Metric Metric::WithWeights(std::span<const double> weights) const {
  Metric metric = *this;
  std::ranges::copy(weights, metric.weights_.begin());
  return metric;
}

Metric Metric::OfDistributions(size_t count, size_t outcomes) {
  Metric metric;
  metric.outcomes_ = outcomes;
  metric.numeric_.resize(count * outcomes);
  // Differences that sum to zero have an L1 norm of at least sqrt(2) times their L2 norm. A little
  // less allows for sums that rounding has left short of zero.
  metric.weights_.assign(count * outcomes, 1.99);
  metric.weights_.resize(RoundUp(count * outcomes, kLanes));
  return metric;
}

double Metric::BetweenDistributions(Point a, Point b) const {
  double distance = 0;
  for (size_t first = 0; first < numeric_.size(); first += outcomes_) {
    double sum = 0;
    for (size_t j = first; j < first + outcomes_; ++j) sum += std::abs(a.numbers[j] - b.numbers[j]);
    distance += sum * sum;
  }
  return distance;
}

double Metric::ColumnWeight(size_t column) const {
  const auto found = std::ranges::lower_bound(numeric_, column, {}, &NumericColumn::column);
  if (found == numeric_.end() || found->column != column) return 0;
  return weights_[found - numeric_.begin()];
}

Points Metric::Load(const Table& features, std::span<const RowId> rows) const {
  Points points = Allocate(rows.size());
  const bool is_matrix = !numeric_.empty() && numeric_.back().column < features.MatrixWidth();
  // Each cell of a thin sample misses the cache, so far fewer are worth a task.
  const size_t rows_per_task = RowsPerTask(features) / (16 * rows.size() < features.rows ? 8 : 1);
  ParallelBlocks(rows.size(), rows_per_task, [&](size_t begin, size_t end) {
    // The rows being written stay in the first-level cache while each column is visited.
    constexpr size_t kRows = 64;
    for (size_t at = begin; at < end; at += kRows) {
      const std::span<const RowId> block = rows.subspan(at, std::min(kRows, end - at));
      is_matrix ? LoadMatrixRows(features.columns.front(), block, points.mutable_numbers(at))
                : LoadNumbers(features, block, points.mutable_numbers(at));
      LoadCodes(features, block, points.mutable_codes(at));
    }
  });
  return points;
}

void Metric::LoadMatrixRows(const Column& first, std::span<const RowId> rows,
                            double* numbers) const {
  const size_t count = numeric_.size();
  const size_t width = weights_.size();
  const bool takes_every_column = numeric_.back().column + 1 == count;
  first.Visit([&](auto cells) {
    for (const RowId row : rows) {
      const auto* values = cells.values + (row * cells.stride);
      std::fill_n(numbers + width - kLanes, kLanes, 0.0);
      double sum = 0;
      if (takes_every_column) {
#pragma omp simd reduction(+ : sum)
        for (size_t j = 0; j < count; ++j) {
          numbers[j] = static_cast<double>(values[j]);
          sum += numbers[j];
        }
      }
      for (size_t j = 0; j < count && (!takes_every_column || std::isnan(sum)); ++j) {
        const auto value = static_cast<double>(values[numeric_[j].column]);
        numbers[j] = std::isnan(value) ? numeric_[j].mean : value;
      }
      numbers += width;
    }
  });
}

void Metric::LoadNumbers(const Table& features, std::span<const RowId> rows,
                         double* numbers) const {
  const size_t width = weights_.size();
  std::fill_n(numbers, rows.size() * width, 0.0);
  for (const NumericColumn& numeric : numeric_) {
    features.columns[numeric.column].Visit([&](auto cells) {
      for (size_t i = 0; i < rows.size(); ++i) {
        numbers[i * width] =
            cells.is_null(rows[i]) ? numeric.mean : static_cast<double>(cells[rows[i]]);
      }
    });
    ++numbers;
  }
}

void Metric::LoadCodes(const Table& features, std::span<const RowId> rows, int32_t* codes) const {
  for (const CategoricalColumn& categorical : categorical_) {
    categorical.codebook->Encode(features.columns[categorical.column], rows, codes++, code_width_);
  }
  for (const size_t column : partly_null_) {
    features.columns[column].Visit([&](auto cells) {
      for (size_t i = 0; i < rows.size(); ++i) {
        codes[i * code_width_] = cells.is_null(rows[i]) ? 1 : 0;
      }
    });
    ++codes;
  }
}

}  // namespace isoclass
