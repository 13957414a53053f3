#include "core/models/trees.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/booster.h"

namespace isoclass {
namespace {

// Of one column in one leaf: two doubles a bin, and their bookkeeping.
constexpr double kHistogramBytes = (64 * 16) + 128;
constexpr double kHistogramPoolMiB = 64;

}  // namespace

TreeData::TreeData(const Metric& metric, const Table& features)
    : numbers_(metric.weights().size()),
      width_(numbers_ + metric.code_width()),
      cells_(features.rows, width_) {
  const std::vector<RowId> all = AllRows(features.rows);
  ParallelBlocks(all.size(), RowsPerTask(features), [&](size_t begin, size_t end) {
    const Points points = metric.Load(features, std::span(all).subspan(begin, end - begin));
    for (size_t i = 0; i < points.size(); ++i) {
      for (size_t j = 0; j < numbers_; ++j) {
        const double centred = points[i].numbers[j] - metric.numeric_columns()[j].mean;
        cells_.column(j)[begin + i] =
            static_cast<float>(std::clamp(centred * std::sqrt(metric.weights()[j]), -1e38, 1e38));
      }
      for (size_t j = numbers_; j < width_; ++j) {
        cells_.column(j)[begin + i] = static_cast<float>(points[i].codes[j - numbers_]);
      }
    }
  });
}

double TreeData::BytesFor(size_t rows, const ForestOptions& options) const {
  const auto width = static_cast<double>(width_);
  const auto leaves = static_cast<double>(std::min(rows, options.leaves));
  const double histograms = std::min(leaves * width * kHistogramBytes, kHistogramPoolMiB * 0x1p20);
  const double splits = leaves * width * 256;
  const double trees = leaves * static_cast<double>(options.trees) * 128;
  const double sample =
      static_cast<double>(std::min<size_t>(rows, Booster::kSampleRows)) * width * 24;
  return histograms + splits + trees + sample + (static_cast<double>(rows) * ((8 * width) + 64));
}

// With squared error on 0 and 1, a leaf predicts the share of positive rows in it.
std::string TreeData::Parameters(size_t rows, const ForestOptions& options) const {
  std::string text = absl::StrCat(
      "objective=regression learning_rate=1 min_data_in_leaf=1 min_data_in_bin=1 "
      "min_data_per_group=1 min_gain_to_split=1e-9 max_bin=63 histogram_pool_size=",
      kHistogramPoolMiB, " num_leaves=", std::clamp<size_t>(rows, 2, options.leaves),
      " seed=", options.seed % 2'000'000'000);
  if (options.trees > 1) {
    // A bootstrap sample has about this share of the distinct rows.
    absl::StrAppend(
        &text, " boosting=rf bagging_freq=1 bagging_fraction=", rows < 64 ? 0.999 : 0.632,
        " feature_fraction=", std::min(0.999, 2 / std::sqrt(static_cast<double>(width_))));
  }
  if (width_ > numbers_) {
    const std::vector<RowId> columns = AllRows(width_);
    absl::StrAppend(
        &text, " categorical_feature=", absl::StrJoin(std::span(columns).subspan(numbers_), ","));
  }
  return text;
}

absl::StatusOr<std::vector<double>> TreeData::Predict(std::span<const RowId> training,
                                                      std::span<const uint8_t> positive,
                                                      std::span<const RowId> queries,
                                                      const ForestOptions& options,
                                                      const Monitor& monitor) const {
  Examples examples{.design = cells_.Take(training),
                    .weights = std::vector<float>(training.size(), 1)};
  for (const RowId row : training) examples.targets.push_back(positive[row]);
  if (const std::optional<double> chance = examples.OnlyChance()) {
    return std::vector<double>(queries.size(), *chance);
  }
  ISOCLASS_ASSIGN_OR_RETURN(
      const Booster booster,
      Booster::Fit(examples, Parameters(training.size(), options), options.trees, monitor));
  return booster.Predict(cells_.Take(queries), monitor);
}

}  // namespace isoclass
