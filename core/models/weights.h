// Two ways to handle imbalance without touching a row: weights before training, and a correction of
// the probabilities after it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"

namespace isoclass {

struct Weights {
  // For each class, rows / (classes * its rows). A row's weight is its class's.
  std::vector<double> classes;
  // For two classes: the larger's rows over the smaller's, as LightGBM and XGBoost take it.
  std::optional<double> scale_pos_weight;
};

// `sizes` are the rows in each class.
absl::StatusOr<Weights> WeightsOf(std::span<const size_t> sizes);

// The classes' shares, or their counts, in the same order.
struct PriorShift {
  std::vector<double> actual;
  std::vector<double> trained;
  // An index into them; by default the rarer of two classes.
  std::optional<size_t> positive;
};

// Turns the chances of a model that was trained on other shares into chances under the actual ones
// (Saerens, Latinne and Decaestecker 2002). `chances` holds rows of `width` values: one for each
// class, or among two only the positive one's. Errors count rows from `first_row`.
absl::Status CorrectPriors(const PriorShift& shift, size_t width, std::span<double> chances,
                           size_t first_row = 0);

}  // namespace isoclass
