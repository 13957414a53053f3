// `isoclass evaluate`: the metrics of a file of labels and predicted probabilities.
#pragma once

#include <string>
#include <vector>

#include "client/cli/commands/input.h"
#include "core/tune/evaluate.h"

namespace isoclass {

struct EvaluateCommand {
  absl::Status Run() const;

  Input input;
  // The names of their columns.
  std::vector<std::string> probabilities;
  EvaluateJob job;
  bool json = false;
};

}  // namespace isoclass
