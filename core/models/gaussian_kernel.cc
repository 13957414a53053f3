#include "core/models/gaussian_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/base/parallel.h"

namespace isoclass {

GaussianKernel::GaussianKernel(const Matrix& rows, double gamma)
    : width_(rows.columns()), values_(rows.values().size()) {
  const double unit = std::sqrt(gamma * std::numbers::log2e);
  ParallelBlocks(values_.size(), 1 << 18, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      values_[i] = static_cast<float>(std::clamp(rows.values()[i] * unit, -1e15, 1e15));
    }
  });
}

Buffer<float> GaussianKernel::TileOf(std::span<const RowId> rows) const {
  Buffer<float> tile(kKernelTileRows * width_);
  for (size_t i = 0; i < kKernelTileRows; ++i) {
    const float* row = view()[rows[std::min(i, rows.size() - 1)]];
    for (size_t j = 0; j < width_; ++j) tile[(j * kKernelTileRows) + i] = row[j];
  }
  return tile;
}

void GaussianKernel::Among(std::span<const RowId> rows, float* out) const {
  const size_t stride = Stride(rows.size());
  // Mirroring half of the matrix costs about as much as computing it from this many columns.
  const bool mirrors = width_ > 48;
  ParallelBlocks(rows.size(), kKernelTileRows, [&](size_t begin, size_t end) {
    const Buffer<float> tile = TileOf(rows.subspan(begin, end - begin));
    FillKernel(tile.data(), view(), mirrors ? rows.first(end) : rows, out + begin, stride);
    for (size_t first = 0; mirrors && first < begin; first += kKernelTileRows) {
      for (size_t i = begin; i < end; ++i) {
        for (size_t j = first; j < first + kKernelTileRows; ++j) {
          out[(i * stride) + j] = out[(j * stride) + i];
        }
      }
    }
  });
}

void GaussianKernel::Subtract(std::span<const RowId> rows, std::span<const RowId> centres,
                              std::span<const float> weights, std::span<double> sums) const {
  // Few enough that their sum in single precision loses little.
  constexpr size_t kCentresAtOnce = 64;
  ParallelBlocks(rows.size(), kKernelTileRows, [&](size_t begin, size_t end) {
    const Buffer<float> tile = TileOf(rows.subspan(begin, end - begin));
    std::array<double, kKernelTileRows> totals{};
    alignas(64) std::array<float, kCentresAtOnce * kKernelTileRows> values;
    for (size_t first = 0; first < centres.size(); first += kCentresAtOnce) {
      const size_t count = std::min(kCentresAtOnce, centres.size() - first);
      FillKernel(tile.data(), view(), centres.subspan(first, count), values.data(),
                 kKernelTileRows);
      AddWeightedRows(values.data(), weights.subspan(first, count), totals.data());
    }
    for (size_t i = begin; i < end; ++i) sums[i] -= totals[i - begin];
  });
}

}  // namespace isoclass
