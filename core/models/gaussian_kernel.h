// exp(-gamma * the squared distance) between rows of a matrix, in single precision.
#pragma once

#include <span>

#include "core/base/buffer.h"
#include "core/base/matrix.h"
#include "core/models/svm_kernels.h"

namespace isoclass {

class GaussianKernel {
 public:
  GaussianKernel(const Matrix& rows, double gamma);

  size_t width() const { return width_; }

  // The length of a row of Among's matrix.
  static size_t Stride(size_t rows) { return RoundUp(rows, kKernelTileRows); }

  // Writes the square matrix of `rows`. Its padding is finite.
  void Among(std::span<const RowId> rows, float* out) const;

  // For each of `rows`, subtracts from its entry in `sums` the kernel of each of `centres` times
  // that one's weight.
  void Subtract(std::span<const RowId> rows, std::span<const RowId> centres,
                std::span<const float> weights, std::span<double> sums) const;

 private:
  FloatRows view() const { return {values_.data(), width_}; }
  Buffer<float> TileOf(std::span<const RowId> rows) const;

  size_t width_;
  Buffer<float> values_;
};

}  // namespace isoclass
