// The entry point for scoring a user's own model.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/limits.h"
#include "core/job/monitor.h"
#include "core/job/warning.h"
#include "core/models/measures.h"

namespace isoclass {

struct EvaluateJob {
  // With two classes, a row is predicted positive if its probability is at least this.
  double threshold = kDefaultThreshold;
  // By default the smaller of two classes.
  std::optional<std::string> positive;
};

struct Evaluation {
  std::vector<std::string> classes;
  std::optional<std::string> positive;
  // A row for each true class, with a count for each predicted one.
  std::vector<size_t> confusion;
  // Each measure's name and value. Brier's is left out unless the scores are all from 0 to 1.
  std::vector<std::pair<std::string, double>> scores;
  std::optional<double> max_f1_threshold;
  std::vector<Warning> warnings;
};

// Columns of probabilities or other scores, side by side. Fails on text, nulls and infinities.
absl::StatusOr<Matrix> ChancesIn(std::span<const Column> columns, size_t rows);

// The table's features are a model's probabilities, or other scores: one for each class in label
// order, or among two classes only the positive one's.
absl::StatusOr<Evaluation> Evaluate(const Table& table, const EvaluateJob& job, Monitor& monitor,
                                    const Limits& limits = {});

}  // namespace isoclass
