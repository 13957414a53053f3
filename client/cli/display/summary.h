// What a run did, for people and for programs.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/pipeline/output.h"
#include "core/table/roles.h"

namespace isoclass {

struct RunSummary {
  std::span<const std::string> columns;
  std::span<const RoleChoice> roles;
  const Output& output;
};

// Quoted only if it would otherwise be unclear, or reach the terminal as a control code.
std::string Shown(const std::string& name);

std::string RolesText(std::span<const std::string> columns, std::span<const RoleChoice> roles);

// A line for each.
std::string WarningsText(std::span<const Warning> warnings);

// Each column's role, the class counts before and after each step, and the warnings.
std::string SummaryText(const RunSummary& summary);

std::string SummaryJson(const RunSummary& summary);

}  // namespace isoclass
