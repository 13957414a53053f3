// The SIMD code of logistic regression, on a column-major block of rows. Every instruction set does
// the same operations in the same order, so the results are the same on every machine.
#pragma once

#include <cstddef>
#include <span>

namespace isoclass {

inline constexpr size_t kBlockRows = 256;

// A block has a multiple of this many columns, whether or not they are used.
inline constexpr size_t kColumnsAtOnce = 4;

// out = the sum over j of factors[j] * column j.
void CombineColumns(const float* block, std::span<const float> factors, float* out);

// sums[j] += the dot product of column j and `values`.
void AddColumnDots(const float* block, const float* values, std::span<double> sums);

}  // namespace isoclass
