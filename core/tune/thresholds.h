// Chooses a decision threshold from held-out predictions.
//
// With few positive rows a metric is a jagged function of the threshold, and its highest peak is
// mostly luck. So among the thresholds within a standard error of that peak, this takes the one
// whose surroundings score best.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/models/measures.h"
#include "core/tune/tuning.h"

namespace isoclass {

struct HeldOutRow {
  double chance;
  int32_t fold;
  bool positive;
};

class Thresholds {
 public:
  // Each row's fold is below `folds`. A row of the table is there `repeats` times on average.
  Thresholds(std::vector<HeldOutRow> rows, size_t folds, double repeats);

  // The best for a measure that UsesThreshold, judged without the rows of fold `left_out`.
  double Best(Measure measure, std::optional<size_t> left_out = std::nullopt) const;

  // The precision that first reaches each fiftieth of recall.
  std::vector<CurvePoint> Curve() const;

 private:
  // Rows whose chance is at least a threshold.
  struct Counts {
    size_t hits = 0;
    size_t misses = 0;
  };

  Counts CountsAt(size_t cut, std::optional<size_t> left_out) const;

  size_t folds_;
  double repeats_;
  // From the highest threshold down to one that every row reaches.
  std::vector<double> thresholds_;
  // For each threshold, the logarithm of the number of rows that reach it.
  std::vector<double> positions_;
  // For each threshold, those of each fold and then of all.
  std::vector<Counts> counts_;
};

}  // namespace isoclass
