#include "core/models/trees.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "LightGBM/c_api.h"
#include "absl/strings/str_join.h"
#include "core/base/parallel.h"
#include "core/base/status.h"

namespace isoclass {
namespace {

absl::Status Checked(int result) {
  if (result == 0) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("LightGBM failed: ", LGBM_GetLastError()));
}

constexpr size_t kSampleRows = 20'000;
// Of one column in one leaf: two doubles a bin, and their bookkeeping.
constexpr double kHistogramBytes = (64 * 16) + 128;
constexpr double kHistogramPoolMiB = 64;

using Handle = std::unique_ptr<void, int (*)(void*)>;

}  // namespace

TreeData::TreeData(const Metric& metric, const Table& features)
    : numbers_(metric.weights().size()),
      width_(numbers_ + metric.code_width()),
      cells_(features.rows * width_) {
  const std::vector<RowId> all = AllRows(features.rows);
  ParallelBlocks(all.size(), RowsPerTask(features), [&](size_t begin, size_t end) {
    const Points points = metric.Load(features, std::span(all).subspan(begin, end - begin));
    for (size_t i = 0; i < points.size(); ++i) {
      float* row = &cells_[(begin + i) * width_];
      for (size_t j = 0; j < numbers_; ++j) {
        const double centred = points[i].numbers[j] - metric.numeric_columns()[j].mean;
        row[j] =
            static_cast<float>(std::clamp(centred * std::sqrt(metric.weights()[j]), -1e38, 1e38));
      }
      std::copy_n(points[i].codes, metric.code_width(), row + numbers_);
    }
  });
}

Buffer<float> TreeData::Take(std::span<const RowId> rows) const {
  Buffer<float> taken(rows.size() * width_);
  for (size_t i = 0; i < rows.size(); ++i)
    std::copy_n(&cells_[rows[i] * width_], width_, &taken[i * width_]);
  return taken;
}

double TreeData::BytesFor(size_t rows, const ForestOptions& options) const {
  const auto width = static_cast<double>(width_);
  const auto leaves = static_cast<double>(std::min(rows, options.leaves));
  const double histograms = std::min(leaves * width * kHistogramBytes, kHistogramPoolMiB * 0x1p20);
  const double splits = leaves * width * 256;
  const double trees = leaves * static_cast<double>(options.trees) * 128;
  const double sample = static_cast<double>(std::min<size_t>(rows, kSampleRows)) * width * 24;
  return histograms + splits + trees + sample + (static_cast<double>(rows) * ((8 * width) + 64));
}

// With squared error on 0 and 1, a leaf predicts the share of positive rows in it.
std::string TreeData::Parameters(size_t rows, const ForestOptions& options) const {
  std::string text = absl::StrCat(
      "objective=regression metric=none learning_rate=1 verbosity=-1 num_threads=1 "
      "deterministic=true force_col_wise=true min_data_in_leaf=1 min_data_in_bin=1 "
      "min_data_per_group=1 min_gain_to_split=1e-9 feature_pre_filter=false "
      "max_bin=63 bin_construct_sample_cnt=",
      kSampleRows, " histogram_pool_size=", kHistogramPoolMiB,
      " num_leaves=", std::clamp<size_t>(rows, 2, options.leaves),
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
  std::vector<float> targets;
  for (const RowId row : training) targets.push_back(positive[row]);
  const auto positives = static_cast<size_t>(std::ranges::count(targets, 1));
  std::vector<double> chances(queries.size(),
                              static_cast<double>(positives) / static_cast<double>(targets.size()));
  const Buffer<float> cells = Take(training);
  // LightGBM refuses rows that are all alike, and there is nothing to learn from one class.
  const bool all_alike = std::equal(cells.begin() + width_, cells.end(), cells.begin());
  if (all_alike || positives == 0 || positives == targets.size()) return chances;

  const std::string parameters = Parameters(training.size(), options);
  const auto rows = static_cast<int32_t>(training.size());
  const auto width = static_cast<int32_t>(width_);
  void* made = nullptr;
  ISOCLASS_RETURN_IF_ERROR(
      Checked(LGBM_DatasetCreateFromMat(cells.data(), C_API_DTYPE_FLOAT32, rows, width,
                                        /*is_row_major=*/1, parameters.c_str(), nullptr, &made)));
  const Handle dataset(made, LGBM_DatasetFree);
  ISOCLASS_RETURN_IF_ERROR(Checked(
      LGBM_DatasetSetField(dataset.get(), "label", targets.data(), rows, C_API_DTYPE_FLOAT32)));
  ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_BoosterCreate(dataset.get(), parameters.c_str(), &made)));
  const Handle booster(made, LGBM_BoosterFree);
  for (size_t tree = 0; tree < options.trees; ++tree) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    int finished = 0;
    ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_BoosterUpdateOneIter(booster.get(), &finished)));
  }

  constexpr size_t kRowsBetweenChecks = 8192;
  for (size_t first = 0; first < queries.size(); first += kRowsBetweenChecks) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    const auto block = queries.subspan(first, std::min(kRowsBetweenChecks, queries.size() - first));
    int64_t written = 0;
    ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_BoosterPredictForMat(
        booster.get(), Take(block).data(), C_API_DTYPE_FLOAT32, static_cast<int32_t>(block.size()),
        width,
        /*is_row_major=*/1, C_API_PREDICT_NORMAL, /*start_iteration=*/0, /*num_iteration=*/-1,
        "num_threads=1", &written, &chances[first])));
  }
  return chances;
}

}  // namespace isoclass
