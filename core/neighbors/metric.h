// The one distance between rows: the weighted sum of squared numeric differences, plus a fixed
// cost for each category that differs and for each null against a value.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/buffer.h"
#include "core/table/codebook.h"
#include "core/table/dataset.h"
#include "core/table/moments.h"

namespace isoclass {

enum class Scale : uint8_t {
  kStandard,  // A column's weight is 1 / its variance, or 0 if it is constant.
  kNone,      // Every weight is 1.
};

// One row as the metric sees it.
struct Point {
  // Unscaled, with nulls filled by the mean.
  const double* numbers;
  // Category codes, then the null flags of numeric columns.
  const int32_t* codes;
};

// Rows in row-major order.
class Points {
 public:
  Points() = default;
  Points(size_t size, size_t number_width, size_t code_width)
      : size_(size),
        number_width_(number_width),
        code_width_(code_width),
        numbers_(size * number_width),
        codes_(size * code_width) {}

  size_t size() const { return size_; }
  size_t number_width() const { return number_width_; }
  size_t code_width() const { return code_width_; }
  Point operator[](size_t i) const {
    return {numbers_.data() + (i * number_width_), codes_.data() + (i * code_width_)};
  }
  // For a parallel loop that reads each point once.
  size_t PointsPerTask() const { return DivideUp(65'536, number_width_ + code_width_ + 8); }
  // A copy of the given points.
  Points Take(std::span<const RowId> chosen) const;
  // Overwrites point `i` with one of the same widths.
  void Set(size_t i, Point point);

  double* mutable_numbers(size_t i) { return numbers_.data() + (i * number_width_); }
  int32_t* mutable_codes(size_t i) { return codes_.data() + (i * code_width_); }

 private:
  size_t size_ = 0;
  size_t number_width_ = 0;
  size_t code_width_ = 0;
  Buffer<double> numbers_;
  Buffer<int32_t> codes_;
};

class Metric {
 public:
  // A point's numbers are padded with zeros to a multiple of this.
  static constexpr size_t kLanes = 4;

  // Takes weights, means and categories from `data`. Fails if there are no features, or on a
  // value that is infinite or beyond kMaxMagnitude. With a summary of each column of a `whole`
  // table, weights and means are those of that table instead.
  static absl::StatusOr<Metric> Fit(const Dataset& data, Scale scale,
                                    std::span<const Summary> whole = {});

  // The same metric, but a mismatch adds `cost` rather than 1.
  Metric WithMismatchCost(double cost) const;

  // The same metric without categories and null flags.
  Metric NumbersOnly() const;

  // The same metric with other weights(), which must be finite.
  Metric WithWeights(std::span<const double> weights) const;

  // The value difference metric (Stanfill and Waltz 1986), which cannot Load. A point's numbers are
  // `count` probability distributions of `outcomes` each; the distance is the sum of the squares
  // of their L1 distances.
  static Metric OfDistributions(size_t count, size_t outcomes);

  Points Allocate(size_t size) const { return {size, weights_.size(), code_width_}; }

  // `features` must have the columns that the metric was fitted to, and no new categories.
  Points Load(const Table& features, std::span<const RowId> rows) const;

  // The squared distance. The order of the additions is fixed, so it is the same on every machine.
  double Between(Point a, Point b) const {
    if (outcomes_ > 0) return BetweenDistributions(a, b);
    std::array<double, kLanes> sums{};
    for (size_t j = 0; j < weights_.size(); j += kLanes) {
#pragma omp simd
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const double difference = a.numbers[j + lane] - b.numbers[j + lane];
        sums[lane] += weights_[j + lane] * (difference * difference);
      }
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]) + MismatchesBetween(a, b);
  }

  // out[i] = Between(from, to[chosen[i]]), but faster.
  void Distances(Point from, const Points& to, std::span<const RowId> chosen, double* out) const;
  std::vector<double> Distances(Point from, const Points& to, std::span<const RowId> chosen) const {
    std::vector<double> distances(chosen.size());
    Distances(from, to, chosen, distances.data());
    return distances;
  }

  // For each of a point's numbers, without the padding. The distance is at least the sum of the
  // squared differences with these weights.
  std::span<const double> weights() const { return {weights_.data(), numeric_.size()}; }
  size_t code_width() const { return code_width_; }
  double mismatch_cost() const { return mismatch_cost_; }

  // The weight of a feature column; 0 if it is categorical.
  double ColumnWeight(size_t column) const;

  struct NumericColumn {
    size_t column;
    double mean;
  };
  // Where each of a point's numbers comes from.
  std::span<const NumericColumn> numeric_columns() const { return numeric_; }

 private:
  struct CategoricalColumn {
    size_t column;
    std::shared_ptr<const Codebook> codebook;
  };

  Metric() = default;

  // `own` is of the `rows` at hand.
  void AddNumeric(size_t column, const Summary& whole, const Moments& own, size_t rows,
                  Scale scale);

  double MismatchesBetween(Point a, Point b) const {
    int32_t mismatches = 0;
    for (size_t j = 0; j < code_width_; ++j) mismatches += a.codes[j] != b.codes[j] ? 1 : 0;
    return mismatch_cost_ * mismatches;
  }

  double BetweenDistributions(Point a, Point b) const;

  // `first` is the first column of a row-major matrix that holds every numeric column.
  void LoadMatrixRows(const Column& first, std::span<const RowId> rows, double* numbers) const;
  void LoadNumbers(const Table& features, std::span<const RowId> rows, double* numbers) const;
  void LoadCodes(const Table& features, std::span<const RowId> rows, int32_t* codes) const;

  // Columns that cannot tell two rows apart are left out of all three lists.
  std::vector<NumericColumn> numeric_;
  std::vector<CategoricalColumn> categorical_;
  std::vector<size_t> partly_null_;
  std::vector<double> weights_;
  size_t code_width_ = 0;
  double mismatch_cost_ = 1;
  // Not 0 only for OfDistributions.
  size_t outcomes_ = 0;
};

// Points to be loaded when and where they are needed. What it refers to must outlive it.
struct PointSource {
  PointSource(const Metric& of, const Table& features)
      : metric(of),
        size(features.rows),
        load([&of, &features](std::span<const RowId> rows) { return of.Load(features, rows); }) {}
  PointSource(const Metric& of, const Table& features, std::span<const RowId> chosen)
      : metric(of),
        size(chosen.size()),
        load([&of, &features, chosen](std::span<const RowId> rows) {
          return of.Load(features, Pick(chosen, rows));
        }) {}
  PointSource(const Metric& of, const Points& points)
      : metric(of),
        size(points.size()),
        load([&points](std::span<const RowId> rows) { return points.Take(rows); }) {}

  const Metric& metric;
  size_t size;
  std::function<Points(std::span<const RowId>)> load;
};

}  // namespace isoclass
