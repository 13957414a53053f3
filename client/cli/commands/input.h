// The table that a command reads. Errors name it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/files/table_file.h"
#include "client/cli/tables/prepare.h"

namespace isoclass {

struct Input {
  absl::StatusOr<Source> Read() const;
  absl::StatusOr<Prepared> Prepare(const Source& source) const;

  // The label column alone, and then the `features` in that order.
  absl::StatusOr<Table> ReadColumns(const std::vector<std::string>& features = {}) const;

  std::filesystem::path path;
  // Its label is taken from `roles`.
  ReadOptions reading;
  RoleOptions roles;
};

}  // namespace isoclass
