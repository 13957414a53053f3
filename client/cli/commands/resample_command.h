// `isoclass resample`: from one file to another.
#pragma once

#include <filesystem>
#include <optional>

#include "absl/status/status.h"
#include "client/cli/commands/connection.h"
#include "client/cli/commands/destination.h"
#include "client/cli/commands/input.h"
#include "core/pipeline/job.h"

namespace isoclass {

struct ResampleCommand {
  // Prints the summary on standard error, and the JSON report on standard output.
  absl::Status Run() const;

  Input input;
  Destination output;
  // Where to write an HTML page, if anywhere.
  std::optional<std::filesystem::path> report;
  Job job;
  Connection connection;
  bool lineage = false;
  bool json = false;
};

}  // namespace isoclass
