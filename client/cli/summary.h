// What a run did, for people and for programs.
#pragma once

#include <span>
#include <string>

#include "core/pipeline/output.h"
#include "core/table/roles.h"

namespace isoclass {

struct Summary {
  std::span<const std::string> columns;
  std::span<const RoleChoice> roles;
  const Output& output;
};

// Each column's role, the class counts before and after each step, and the warnings.
std::string SummaryText(const Summary& summary);

std::string SummaryJson(const Summary& summary);

}  // namespace isoclass
