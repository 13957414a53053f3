// `isoclass weights`, for before training, and `isoclass correct`, for after it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/commands/destination.h"
#include "client/cli/commands/input.h"

namespace isoclass {

struct WeightsCommand {
  absl::Status Run() const;

  Input input;
  // Gets one column, `weight`, with a line for each row of the input. Its path may be empty.
  Destination output;
  bool json = false;
};

struct CorrectCommand {
  absl::Status Run() const;

  Input input;
  // Gets the corrected columns, with a line for each row of the input.
  Destination output;
  // The names of their columns.
  std::vector<std::string> probabilities;
  // JSON with priors_before and priors_after, each from label to share.
  std::filesystem::path priors;
  std::optional<std::string> positive;
};

}  // namespace isoclass
