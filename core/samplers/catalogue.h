// Every method, by name.
#pragma once

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/samplers/method.h"

namespace isoclass {

std::span<const Method> Catalogue();

// The error suggests the nearest name.
absl::StatusOr<const Method*> FindMethod(std::string_view name);

}  // namespace isoclass
