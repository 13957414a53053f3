#include "core/neighbors/projection.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>

#include "core/base/matrix.h"
#include "core/job/random.h"
#include "core/table/moments.h"

namespace isoclass {
namespace {

// The screen counts mismatches in a byte.
constexpr size_t kMaxScreenedCodes = 255;

std::vector<RowId> SampleRows(size_t rows, size_t count) {
  std::vector<RowId> sample(std::min(rows, count));
  Random random;
  const size_t stride = rows / std::max<size_t>(1, sample.size());
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = static_cast<RowId>((i * rows / sample.size()) + random.Below(stride));
  }
  return sample;
}

// A median, since one wild value would drag a mean, and with it the precision of all the others.
double CentreOf(const Points& sample, size_t number) {
  std::array<double, 15> values{};
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = sample[i * sample.size() / values.size()].numbers[number];
  }
  std::ranges::nth_element(values, values.begin() + (values.size() / 2));
  return values[values.size() / 2];
}

bool RotationCanPay(size_t rows, size_t dimensions, size_t queries) {
  if (dimensions < 2 || rows < 2048) return false;
  // In rough processor cycles.
  const auto d = static_cast<double>(dimensions);
  const double search = static_cast<double>(rows) * static_cast<double>(queries) * d / 32;
  const double rotation =
      (static_cast<double>(rows) * d * d / 8) + (1000 * d * d) + (5 * d * d * d);
  return search > 4 * rotation;
}

// The logarithm of the side of a box with these variances, widened by about the distance between
// neighbours. A search's cost follows it.
double LogSide(std::span<const double> variances) {
  const auto count = static_cast<double>(variances.size());
  const double widening = std::accumulate(variances.begin(), variances.end(), 0.0) / count / 4;
  double sum = 0;
  for (const double variance : variances) sum += std::log(variance + widening);
  return sum / count / 2;
}

// The principal axes, if boxes along them are clearly tighter. Otherwise the columns serve better,
// since gaps, spikes and long tails tend to lie along them.
std::optional<Spectrum> PrincipalAxesIfNarrower(Matrix sample) {
  constexpr double kLeastGain = 0.02;
  sample.Centre();
  const Matrix scatter = CrossProduct(sample, sample);
  Spectrum spectrum = Decompose(scatter);
  if (LogSide(scatter.Diagonal()) - LogSide(spectrum.values) >= kLeastGain) return spectrum;
  return std::nullopt;
}

// A test pays once the coordinates so far hold much of the variance, if enough are left out and the
// previous test is not too close.
std::vector<size_t> StageEnds(std::span<const double> variances, size_t width) {
  const size_t count = variances.size();
  const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
  const size_t spacing = std::max<size_t>(32, DivideUp(count, Projection::kMaxStages - 1));
  std::vector<size_t> ends;
  double sum = 0;
  for (size_t end = Projection::kLanes; 4 * end <= 3 * count || end + spacing <= count;
       end += Projection::kLanes) {
    for (const double variance : variances.subspan(end - Projection::kLanes, Projection::kLanes)) {
      sum += variance;
    }
    const bool holds_enough = sum > (count >= 4 * spacing && end >= spacing ? 0.5 : 0.85) * total;
    if (ends.empty() ? holds_enough : end >= ends.back() + spacing) ends.push_back(end);
  }
  ends.push_back(width);
  return ends;
}

}  // namespace

Projection::Projection(const PointSource& source, size_t queries)
    : code_count_(std::min(source.metric.code_width(), kMaxScreenedCodes)) {
  const Metric& metric = source.metric;
  const std::span<const double> weights = metric.weights();
  const size_t d = weights.size();
  const bool may_rotate = RotationCanPay(source.size, d, queries);
  const Points sample = source.load(SampleRows(source.size, may_rotate ? 2048 : 128));

  Matrix weighted(sample.size(), d);
  std::vector<double> spreads(d);
  map_.dimensions = d;
  map_.centres.resize(width());
  map_.factors.resize(width());
  for (size_t j = 0; j < d; ++j) {
    map_.centres[j] = CentreOf(sample, j);
    map_.factors[j] = std::sqrt(weights[j]);
  }
  for (size_t i = 0; i < sample.size(); ++i) {
    const double* numbers = sample[i].numbers;
    double* row = weighted[i].data();
#pragma omp simd
    for (size_t j = 0; j < d; ++j) {
      const double value = (numbers[j] - map_.centres[j]) * map_.factors[j];
      const double below = value < kMaxMagnitude ? value : kMaxMagnitude;
      row[j] = below > -kMaxMagnitude ? below : -kMaxMagnitude;
      spreads[j] += row[j] * row[j];
    }
  }
  for (double& spread : spreads) spread /= static_cast<double>(sample.size());

  const double mismatch_cost = code_count_ > 0 ? metric.mismatch_cost() : 0;
  const double spread = std::accumulate(spreads.begin(), spreads.end(), mismatch_cost);
  unit_ = spread > 1 / (kMaxMagnitude * kMaxMagnitude) ? 1 / std::sqrt(spread) : 1;
  mismatch_cost_ = static_cast<float>(mismatch_cost * unit_ * unit_);
  for (double& factor : map_.factors) factor *= unit_;

  std::optional<Spectrum> principal;
  if (may_rotate) principal = PrincipalAxesIfNarrower(std::move(weighted));
  if (principal) {
    map_.rotation.resize(d * width());
    for (size_t j = 0; j < d; ++j) {
      for (size_t axis = 0; axis < d; ++axis)
        map_.rotation[(j * width()) + axis] = principal->axes[axis][j];
    }
    spreads = std::move(principal->values);
  } else {
    map_.order = AllRows(d);
    std::ranges::stable_sort(map_.order, std::greater(), [&](RowId j) { return spreads[j]; });
    std::ranges::sort(spreads, std::greater());
  }
  stage_ends_ = StageEnds(spreads, width());
  if (stage_ends_.size() == 1 && width() <= kMaxBoxWidth) map_.order.clear();
  box_width_ = std::min(width(), kMaxBoxWidth);

  // A float32 sum of n squared differences is off by less than (n + 3) * 2^-24 of itself.
  margin_ = 1 + (static_cast<double>(d + code_count_ + 16) * 0x1p-23);
  // Squares that underflow in the exact distance, and coordinates that underflow as floats.
  const double weight_sum = std::accumulate(weights.begin(), weights.end(), static_cast<double>(d));
  const double lost = std::min(weight_sum, std::numeric_limits<double>::max()) *
                      std::numeric_limits<double>::denorm_min();
  underflow_slack_ = (std::sqrt(lost) * unit_) + 0x1p-50;
}

void Projection::Apply(std::span<const Point> points, float* coordinates) const {
  MapPoints(map_, points, coordinates);
}

void Projection::Apply(const Points& points, size_t begin, size_t end, float* coordinates) const {
  std::vector<Point> range(end - begin);
  for (size_t i = begin; i < end; ++i) range[i - begin] = points[i];
  Apply(range, coordinates);
}

// Rounding to float32 moves a point by at most 2^-24 of its length, and a point within reach is at
// most that reach longer than the query. The margin in Reach covers that last part.
double Projection::Slack(const float* coordinates) const {
  double squared_length = 0;
#pragma omp simd reduction(+ : squared_length)
  for (size_t j = 0; j < dimensions(); ++j) {
    squared_length += static_cast<double>(coordinates[j]) * coordinates[j];
  }
  return (0x1p-22 * std::sqrt(squared_length)) + underflow_slack_;
}

}  // namespace isoclass
