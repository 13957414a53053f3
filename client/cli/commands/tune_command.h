// `isoclass tune`: whether to resample a file, how, and how much.
#pragma once

#include <filesystem>
#include <optional>

#include "client/cli/commands/connection.h"
#include "client/cli/commands/input.h"
#include "core/tune/job.h"

namespace isoclass {

struct TuneCommand {
  // Prints roles and warnings on standard error, and the result on standard output.
  absl::Status Run() const;

  Input input;
  // Where to write an HTML page, if anywhere.
  std::optional<std::filesystem::path> report;
  TuneJob job;
  Connection connection;
  bool json = false;
};

}  // namespace isoclass
