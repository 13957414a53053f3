// `isoclass subsets`: balanced lists of a file's rows, to train an ensemble on.
#pragma once

#include "client/cli/commands/connection.h"
#include "client/cli/commands/destination.h"
#include "client/cli/commands/input.h"
#include "core/pipeline/job.h"

namespace isoclass {

struct SubsetsCommand {
  // Writes a line for each row of each subset, with both numbered from 0.
  absl::Status Run() const;

  Input input;
  Destination output;
  Job job{.steps = "easy_ensemble"};
  Connection connection;
};

}  // namespace isoclass
