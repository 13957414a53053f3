// The support vectors of a two-class SVM with a Gaussian kernel and C = 1, by libsvm.
#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "core/base/matrix.h"
#include "core/job/monitor.h"
#include "core/table/table.h"

namespace isoclass {

// The most that one training keeps of its kernel matrix, whose cells are floats.
inline constexpr size_t kKernelCacheBytes = size_t{128} << 20;

// Separates the `rare` rows of `rows` from the `common` ones, and returns the support vectors of
// both. Cancellation is seen between calls of libsvm, which cannot be interrupted.
absl::StatusOr<std::vector<RowId>> SupportVectors(const Matrix& rows, std::span<const RowId> rare,
                                                  std::span<const RowId> common, double gamma,
                                                  const Monitor& monitor);

}  // namespace isoclass
