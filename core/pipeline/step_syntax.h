// The text form of a pipeline:
//
//   smote(k_neighbors=3,sampling_strategy=0.5),random_under(sampling_strategy={ok:5000})
//
// A value is a number, a word, {label: number} or [label, label]. Spaces around any of these do not
// count. A word or label that holds one of ,:(){}[] goes in single or double quotes, inside which
// a backslash escapes the next character.
#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/samplers/parameters.h"

namespace isoclass {

// Checks the syntax only; Plan checks the names and values.
absl::StatusOr<std::vector<Step>> ParseSteps(std::string_view text);

}  // namespace isoclass
