// Chooses the roles of a source's columns, and makes the core's table of those that are not
// carried.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/tables/source.h"
#include "core/job/warning.h"
#include "core/table/roles.h"
#include "core/table/table.h"

namespace isoclass {

struct Prepared {
  Table table;
  // For each column of the source.
  std::vector<RoleChoice> roles;
  // For each column of the source, its index in `table`; none if it is carried.
  std::vector<std::optional<size_t>> positions;
  std::vector<Warning> warnings;
};

absl::StatusOr<Prepared> Prepare(const Source& source, const RoleOptions& typed);

}  // namespace isoclass
