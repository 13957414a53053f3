// How good a classifier's predictions are. Users call these metrics; here a Metric is the distance.
// With two classes a measure is that of the positive one. With more, it is the plain mean of each
// class against the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/matrix.h"
#include "core/table/dataset.h"

namespace isoclass {

enum class Measure : uint8_t {
  // Of predicted classes.
  kPrecision,
  kRecall,
  kF1,
  kGMean,
  kBalancedAccuracy,
  kKappa,
  // Of chances, whatever the threshold.
  kMaxF1,
  kRocAuc,
  kPrAuc,
  kBrier,
};

inline constexpr size_t kMeasures = static_cast<size_t>(Measure::kBrier) + 1;

std::string_view NameOf(Measure measure);
absl::StatusOr<Measure> ParseMeasure(std::string_view name);

inline bool UsesThreshold(Measure measure) { return measure <= Measure::kKappa; }

// How much better `score` is than `other`.
inline double LeadOf(Measure measure, double score, double other) {
  return measure == Measure::kBrier ? other - score : score - other;
}

// A confusion matrix is square in the classes.
inline constexpr size_t kMaxScoredClasses = 256;
inline constexpr double kDefaultThreshold = 0.5;

// Every class must occur in `truth`.
struct Predictions {
  std::span<const ClassId> truth;
  // A row for each of `truth`: the chance of `positive` if there is one, or else of every class.
  const Matrix& chances;
  // Set exactly if there are two classes.
  std::optional<ClassId> positive;

  size_t classes() const { return positive ? 2 : chances.columns(); }
};

class Confusion {
 public:
  Confusion(size_t classes, std::optional<ClassId> positive)
      : classes_(classes), positive_(positive), counts_(classes * classes) {}

  size_t& at(size_t truth, size_t predicted) { return counts_[(truth * classes_) + predicted]; }
  // A row for each true class.
  const std::vector<size_t>& counts() const { return counts_; }

  // Counts the prediction for one row: positive if its chance is at least `threshold`, or among
  // more than two classes the likeliest, ties going to the lowest.
  void Add(const Predictions& predictions, size_t row, double threshold);

  // Requires UsesThreshold(measure). 0/0 is 0.
  double Score(Measure measure) const;

  // The classes that count for precision, but that no row is predicted to have.
  std::vector<ClassId> NeverPredicted() const;

 private:
  struct Margin {
    double hits = 0;
    double actual = 0;
    double predicted = 0;
  };
  Margin MarginOf(size_t label) const;

  size_t classes_;
  std::optional<ClassId> positive_;
  std::vector<size_t> counts_;
};

Confusion ConfusionOf(const Predictions& predictions, double threshold);

struct Ranking {
  // Requires one of the three measures below.
  double Score(Measure measure) const;

  double roc_auc = 0;
  // Average precision, without interpolation.
  double pr_auc = 0;
  // Over the rules "chance >= s", for each observed s.
  double max_f1 = 0;
  // The highest s that gives it. Only for two classes.
  std::optional<double> max_f1_threshold;
};

Ranking RankingOf(const Predictions& predictions);

double BrierOf(const Predictions& predictions);

}  // namespace isoclass
