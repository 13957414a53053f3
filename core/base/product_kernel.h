// The SIMD code of matrix products. Each cell gets its terms one after another, and none is fused,
// so the results are those of the plain loop on every machine.
#pragma once

#include <cstddef>

namespace isoclass {

// Cell (i, j) is at cells[i * row_step + j * column_step], so a transpose needs no copy.
struct Strided {
  const double* cells;
  size_t row_step;
  size_t column_step;
};

struct ProductShape {
  size_t rows;
  size_t inner;
  size_t columns;
};

// out += a * b, where `b` and `out` are row-major.
void AddProduct(Strided a, const double* b, ProductShape shape, double* out);

}  // namespace isoclass
