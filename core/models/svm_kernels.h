// The SIMD code of the SVM. Every instruction set does the same operations in the same order, so
// the results are the same on every machine.
#pragma once

#include <cstddef>
#include <span>

#include "core/table/column.h"

namespace isoclass {

// A tile holds this many rows, column after column.
inline constexpr size_t kKernelTileRows = 32;

// Row-major.
struct FloatRows {
  const float* operator[](RowId row) const { return values + (row * width); }

  const float* values;
  size_t width;
};

// Writes 2 to the power of minus the squared distance from each row of `tile` to each of `centres`.
// The values of successive centres are `stride` apart.
void FillKernel(const float* tile, FloatRows rows, std::span<const RowId> centres, float* out,
                size_t stride);

// sums += factors[i] * row i of `values`, for rows of kKernelTileRows.
void AddWeightedRows(const float* values, std::span<const float> factors, double* sums);

// The variables of sequential minimal optimisation, padded to a multiple of kKernelTileRows.
struct Slopes {
  size_t size;
  float* values;
  // 0 where a variable can move that way, and else minus infinity.
  const float* can_rise;
  const float* can_fall;
  float* scratch;
};

// values -= step * (rising - falling). Returns the first variable that can rise with the greatest
// slope, and sets `gap` to that slope less the least of those that can fall.
size_t StepAndFindSteepest(const Slopes& slopes, const float* rising, const float* falling,
                           float step, float& gap);

// One less a kernel value is raised to this, as equal rows would allow an endless step.
inline constexpr float kLeastCurvature = 1e-7F;

// The first variable whose fall, beside the rise of one with `slope` and the row `kernel`, gains
// the most (Fan, Chen and Lin 2005).
size_t BestPartner(const Slopes& slopes, float slope, const float* kernel);

}  // namespace isoclass
