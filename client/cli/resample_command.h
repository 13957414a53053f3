// `isoclass resample`: from one file to another.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/connection.h"
#include "core/pipeline/job.h"
#include "core/table/roles.h"

namespace isoclass {

struct ResampleCommand {
  // Prints the summary on standard error, and the JSON report on standard output.
  absl::Status Run() const;

  std::filesystem::path input;
  std::filesystem::path output;
  RoleOptions roles;
  Job job;
  Connection connection;
  // CSV cells that mean a missing value, if not the usual ones.
  std::optional<std::vector<std::string>> nulls;
  bool lineage = false;
  bool json = false;
};

}  // namespace isoclass
