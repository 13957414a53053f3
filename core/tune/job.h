// What a user asks tune for, beside the table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/neighbors/metric.h"

namespace isoclass {

struct TuneJob {
  static constexpr size_t kDefaultTrials = 32;
  static constexpr size_t kMaxPipelines = 256;
  static constexpr size_t kMaxFolds = 20;
  static constexpr size_t kMaxRepeats = 20;

  // Needs no table, so a bad job can be refused before any data moves.
  absl::Status Check() const;

  std::string metric = "f1";
  std::string model = "logistic";
  // In the text form. If there are any, they are compared on every split, and nothing is searched.
  std::vector<std::string> pipelines;
  // The most pipelines that a search tries. By default kDefaultTrials, or with `seconds` all.
  std::optional<size_t> trials;
  // The result then depends on the machine's speed.
  std::optional<double> seconds;
  size_t folds = 5;
  // Of stratified folds. By default, the smaller the minority the more.
  std::optional<size_t> repeats;
  // The table's group column then puts the rows in order, rather than holding groups together.
  bool forward_in_time = false;
  // The label of the class that matters; by default the smaller of two.
  std::optional<std::string> positive;
  uint64_t seed = 0;
  // For the samplers. The model always sees standardised columns.
  Scale scale = Scale::kStandard;
};

}  // namespace isoclass
