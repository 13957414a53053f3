// The classifiers that pipelines are judged with. Each has its usual library's defaults.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/matrix.h"
#include "core/job/monitor.h"
#include "core/models/design.h"
#include "core/table/dataset.h"

namespace isoclass {

enum class Model : uint8_t {
  kLogistic,
  kKnn,    // The votes of the 5 nearest rows.
  kTrees,  // LightGBM's boosting.
};

absl::StatusOr<Model> ParseModel(std::string_view name);

struct Training {
  Design design;
  std::vector<ClassId> labels;
  // For each class.
  std::vector<double> weights;
  // Set exactly if there are two classes.
  std::optional<ClassId> positive;
};

// Fits `model`, and gives Predictions::chances for `queries`. Among more than two classes, logistic
// and trees fit each against the rest. The result does not depend on the number of threads.
absl::StatusOr<Matrix> FitAndPredict(Model model, Training training, const Design& queries,
                                     Monitor& monitor);

// An upper bound on what that holds, with a design of this size.
double ModelBytes(Model model, size_t rows, size_t columns);

}  // namespace isoclass
