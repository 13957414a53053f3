// Lets Arrow's errors pass through the project's status macros.
#pragma once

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

}  // namespace isoclass
