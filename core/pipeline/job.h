// What a user asks for, beside the table.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/neighbors/metric.h"
#include "core/samplers/parameters.h"

namespace isoclass {

struct Job {
  // As a list, or in the text form of step_syntax.h.
  std::variant<std::string, std::vector<Step>> steps = "smote";
  uint64_t seed = 0;
  Scale scale = Scale::kStandard;
  // Makes every warning an error.
  bool strict = false;
};

}  // namespace isoclass
