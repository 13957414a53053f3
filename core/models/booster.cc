#include "core/models/booster.h"

#include <algorithm>
#include <string>

#include "LightGBM/c_api.h"
#include "core/base/status.h"
#include "core/job/random.h"

namespace isoclass {
namespace {

// LightGBM cannot be stopped while it bins a matrix, and this many cells take it about 0.1 s.
constexpr size_t kCellsAtOnce = 3'000'000;

absl::Status Checked(int result) {
  if (result == 0) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("LightGBM failed: ", LGBM_GetLastError()));
}

absl::Status SetField(void* dataset, const char* name, const std::vector<float>& values) {
  return Checked(LGBM_DatasetSetField(dataset, name, values.data(),
                                      static_cast<int32_t>(values.size()), C_API_DTYPE_FLOAT32));
}

}  // namespace

absl::StatusOr<Booster::Handle> Booster::Bin(const Design& design, const std::string& parameters) {
  void* made = nullptr;
  ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_DatasetCreateFromMat(
      design.column(0), C_API_DTYPE_FLOAT32, static_cast<int32_t>(design.rows()),
      static_cast<int32_t>(design.columns()), /*is_row_major=*/0, parameters.c_str(), nullptr,
      &made)));
  return Handle(made, LGBM_DatasetFree);
}

absl::StatusOr<Booster::Handle> Booster::BinInBlocks(const Design& design,
                                                     const std::string& parameters,
                                                     const Monitor& monitor) {
  const size_t width = design.columns();
  const size_t block_rows = std::clamp<size_t>(kCellsAtOnce / 4 / width, 1000, kSampleRows);
  Random random;
  const std::vector<RowId> sample =
      RowsWhere(design.rows(), [&](RowId) { return random.Below(design.rows()) < block_rows; });
  ISOCLASS_ASSIGN_OR_RETURN(const Handle bins, Bin(design.Take(sample), parameters));
  void* made = nullptr;
  ISOCLASS_RETURN_IF_ERROR(Checked(
      LGBM_DatasetCreateByReference(bins.get(), static_cast<int64_t>(design.rows()), &made)));
  Handle dataset(made, LGBM_DatasetFree);
  std::vector<float> block(block_rows * width);
  for (size_t first = 0; first < design.rows(); first += block_rows) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    const size_t count = std::min(block_rows, design.rows() - first);
    for (size_t j = 0; j < width; ++j) {
      for (size_t i = 0; i < count; ++i) block[(i * width) + j] = design.column(j)[first + i];
    }
    ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_DatasetPushRows(
        dataset.get(), block.data(), C_API_DTYPE_FLOAT32, static_cast<int32_t>(count),
        static_cast<int32_t>(width), static_cast<int32_t>(first))));
  }
  return dataset;
}

absl::StatusOr<Booster> Booster::Fit(const Examples& examples, std::string_view parameters,
                                     size_t rounds, const Monitor& monitor) {
  const std::string text = absl::StrCat(
      "metric=none verbosity=-1 num_threads=1 deterministic=true force_col_wise=true "
      "feature_pre_filter=false bin_construct_sample_cnt=",
      kSampleRows, " ", parameters);
  const Design& design = examples.design;
  const bool is_small = design.rows() * design.columns() <= kCellsAtOnce;
  ISOCLASS_ASSIGN_OR_RETURN(Handle dataset,
                            is_small ? Bin(design, text) : BinInBlocks(design, text, monitor));
  ISOCLASS_RETURN_IF_ERROR(SetField(dataset.get(), "label", examples.targets));
  if (std::ranges::any_of(examples.weights, [](float weight) { return weight != 1; })) {
    ISOCLASS_RETURN_IF_ERROR(SetField(dataset.get(), "weight", examples.weights));
  }
  void* made = nullptr;
  ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_BoosterCreate(dataset.get(), text.c_str(), &made)));
  Handle booster(made, LGBM_BoosterFree);
  for (size_t round = 0; round < rounds; ++round) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    int finished = 0;
    ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_BoosterUpdateOneIter(booster.get(), &finished)));
  }
  return Booster(std::move(dataset), std::move(booster));
}

absl::StatusOr<std::vector<double>> Booster::Predict(const Design& queries,
                                                     const Monitor& monitor) const {
  constexpr size_t kRowsBetweenChecks = 4096;
  const std::vector<RowId> rows = AllRows(queries.rows());
  std::vector<double> chances(rows.size());
  for (size_t first = 0; first < rows.size(); first += kRowsBetweenChecks) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    const Design block = queries.Take(
        std::span(rows).subspan(first, std::min(kRowsBetweenChecks, rows.size() - first)));
    int64_t written = 0;
    ISOCLASS_RETURN_IF_ERROR(Checked(LGBM_BoosterPredictForMat(
        booster_.get(), block.column(0), C_API_DTYPE_FLOAT32, static_cast<int32_t>(block.rows()),
        static_cast<int32_t>(block.columns()), /*is_row_major=*/0, C_API_PREDICT_NORMAL,
        /*start_iteration=*/0, /*num_iteration=*/-1, "num_threads=1", &written, &chances[first])));
  }
  return chances;
}

}  // namespace isoclass
