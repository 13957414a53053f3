// The support vectors of a two-class SVM with a Gaussian kernel and C = 1.
#pragma once

#include <span>
#include <vector>

#include "core/models/gaussian_kernel.h"

namespace isoclass {

// At most what SupportVectors holds for classes of this many rows together.
double SupportVectorBytes(const GaussianKernel& kernel, size_t rows);

// Separates the `rare` rows from the `common` ones, to libsvm's usual tolerance, and returns the
// support vectors of both. Neither may be empty.
std::vector<RowId> SupportVectors(const GaussianKernel& kernel, std::span<const RowId> rare,
                                  std::span<const RowId> common);

}  // namespace isoclass
