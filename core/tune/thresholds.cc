#include "core/tune/thresholds.h"

#include <algorithm>
#include <cmath>

#include "core/base/sort.h"

namespace isoclass {
namespace {

// Each threshold lets in at least this share more rows than the one before.
constexpr double kSpacing = 0.005;

// The mean of `values` within `reach` of each position, each weighted by the stretch it stands for.
std::vector<double> MovingMean(std::span<const double> values, std::span<const double> positions,
                               std::span<const double> weights, double reach) {
  std::vector<double> means(values.size());
  double sum = 0;
  double weight = 0;
  for (size_t i = 0, begin = 0, end = 0; i < values.size(); ++i) {
    for (; end < values.size() && positions[end] <= positions[i] + reach; ++end) {
      sum += weights[end] * values[end];
      weight += weights[end];
    }
    for (; positions[begin] < positions[i] - reach; ++begin) {
      sum -= weights[begin] * values[begin];
      weight -= weights[begin];
    }
    means[i] = sum / weight;
  }
  return means;
}

}  // namespace

Thresholds::Thresholds(std::vector<HeldOutRow> rows, size_t folds, double repeats)
    : folds_(folds), repeats_(repeats) {
  ParallelSort(std::span(rows), [](HeldOutRow a, HeldOutRow b) { return a.chance > b.chance; });
  // Where a perfect model would cut.
  const auto positives = static_cast<size_t>(std::ranges::count(rows, true, &HeldOutRow::positive));
  std::vector<Counts> counts(folds + 1);
  double due = 0;
  for (size_t end = 1; end <= rows.size(); ++end) {
    const HeldOutRow& row = rows[end - 1];
    for (Counts* of : {&counts[row.fold], &counts.back()}) ++(row.positive ? of->hits : of->misses);
    const bool is_last = end == rows.size();
    const auto reached = static_cast<double>(end);
    if (!is_last && (rows[end].chance == row.chance || (reached < due && end != positives)))
      continue;
    const double next = is_last ? 0 : rows[end].chance;
    // Half-way, unless that rounds down to the next row.
    thresholds_.push_back(std::max((row.chance + next) / 2, std::nextafter(next, row.chance)));
    positions_.push_back(std::log(reached));
    counts_.insert(counts_.end(), counts.begin(), counts.end());
    due = reached * (1 + kSpacing);
  }
}

Thresholds::Counts Thresholds::CountsAt(size_t cut, std::optional<size_t> left_out) const {
  const Counts* counts = &counts_[cut * (folds_ + 1)];
  const Counts without = left_out ? counts[*left_out] : Counts();
  return {counts[folds_].hits - without.hits, counts[folds_].misses - without.misses};
}

double Thresholds::Best(Measure measure, std::optional<size_t> left_out) const {
  const Counts all = CountsAt(thresholds_.size() - 1, left_out);
  std::vector<double> scores;
  std::vector<double> weights;
  Confusion confusion(2, /*positive=*/1);
  for (size_t cut = 0; cut < thresholds_.size(); ++cut) {
    const Counts counts = CountsAt(cut, left_out);
    confusion.at(1, 1) = counts.hits;
    confusion.at(0, 1) = counts.misses;
    confusion.at(1, 0) = all.hits - counts.hits;
    confusion.at(0, 0) = all.misses - counts.misses;
    scores.push_back(confusion.Score(measure));
    const Counts pooled = CountsAt(cut, std::nullopt);
    weights.push_back(std::max(kSpacing, 1 / static_cast<double>(pooled.hits + pooled.misses)));
  }

  // The rarer side sets the noise. The peak of a jagged sum strays by the cube root of its terms.
  const double rows = std::max(1.0, static_cast<double>(std::min(all.hits, all.misses)) / repeats_);
  const double reach = 1 / std::cbrt(rows);
  const std::vector<double> smooth =
      MovingMean(MovingMean(scores, positions_, weights, reach), positions_, weights, reach);
  const double peak = std::ranges::max(scores);
  const double floor = peak - std::sqrt(std::max(0.0, peak * (1 - peak)) / rows);
  const std::vector<RowId> near_peak =
      RowsWhere(scores.size(), [&](RowId cut) { return scores[cut] >= floor; });
  return thresholds_[std::ranges::max(near_peak, {}, [&](RowId cut) { return smooth[cut]; })];
}

std::vector<CurvePoint> Thresholds::Curve() const {
  constexpr size_t kSteps = 50;
  const size_t positives = CountsAt(thresholds_.size() - 1, std::nullopt).hits;
  std::vector<CurvePoint> curve;
  size_t steps_reached = 0;
  for (size_t cut = 0; cut < thresholds_.size(); ++cut) {
    const Counts counts = CountsAt(cut, std::nullopt);
    if (counts.hits * kSteps / positives == steps_reached) continue;
    steps_reached = counts.hits * kSteps / positives;
    const auto hits = static_cast<double>(counts.hits);
    curve.push_back({.recall = hits / static_cast<double>(positives),
                     .precision = hits / (hits + static_cast<double>(counts.misses))});
  }
  return curve;
}

}  // namespace isoclass
