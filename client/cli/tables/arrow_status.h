// Lets Arrow's errors pass through the project's status macros.
#pragma once

#include <string_view>
#include <utility>

#include "arrow/result.h"
#include "arrow/status.h"
#include "core/base/status.h"

namespace isoclass {

inline absl::Status FromArrow(const arrow::Status& status) {
  if (status.ok()) return absl::OkStatus();
  if (status.IsOutOfMemory()) return absl::ResourceExhaustedError(status.message());
  return absl::InvalidArgumentError(status.message());
}

template <typename T>
absl::StatusOr<T> FromArrow(arrow::Result<T> result) {
  if (!result.ok()) return FromArrow(result.status());
  return std::move(result).ValueUnsafe();
}

// WithPlace, for a value or an error.
template <typename T>
absl::StatusOr<T> About(std::string_view place, absl::StatusOr<T> result) {
  if (!result.ok()) return WithPlace(result.status(), place);
  return result;
}

}  // namespace isoclass
