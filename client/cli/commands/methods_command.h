// `isoclass methods`: the catalogue as help text, or as the reference page.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace isoclass {

// A line for each method.
std::string MethodList();

// One method with its parameters.
absl::StatusOr<std::string> MethodHelp(std::string_view name);

// docs/methods.md.
std::string MethodReference();

}  // namespace isoclass
