#include "core/base/product_kernel.h"

#include <algorithm>
#include <array>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/base/product_kernel.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace isoclass::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using DoubleTag = hn::ScalableTag<double>;
constexpr size_t kDoubleLanes = hn::MaxLanes(DoubleTag());

// Keeps a tile of `out` in registers. A tile of one vector may have fewer `lanes` than that holds.
template <size_t kRows, size_t kVectors>
HWY_INLINE void AddTile(Strided a, const double* b, ProductShape shape, size_t lanes, double* out) {
  const DoubleTag d;
  const auto load = [&](const double* cells) HWY_ATTR {
    return kVectors == 1 ? hn::LoadN(d, cells, lanes) : hn::LoadU(d, cells);
  };
  std::array<hn::Vec<DoubleTag>, kRows * kVectors> sums;
  const auto place = [&](size_t i) {
    return out + (i / kVectors * shape.columns) + (i % kVectors * kDoubleLanes);
  };
  HWY_UNROLL(16)
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = load(place(i));
  for (size_t k = 0; k < shape.inner; ++k, b += shape.columns, a.cells += a.column_step) {
    HWY_UNROLL(16)
    for (size_t i = 0; i < sums.size(); ++i) {
      const auto factor = hn::Set(d, a.cells[i / kVectors * a.row_step]);
      sums[i] = hn::Add(sums[i], hn::Mul(factor, load(b + (i % kVectors * kDoubleLanes))));
    }
  }
  HWY_UNROLL(16)
  for (size_t i = 0; i < sums.size(); ++i) hn::StoreN(sums[i], d, place(i), lanes);
}

// Adds to the columns of `out` from `first` on, in panels of that many vectors while there are
// enough, and then in narrower ones.
template <size_t kVectors>
void AddPanels(Strided a, const double* b, ProductShape shape, size_t first, double* out) {
  constexpr size_t kRows = 4;
  constexpr size_t kWidth = kVectors * kDoubleLanes;
  for (; first + (kVectors == 1 ? 1 : kWidth) <= shape.columns; first += kWidth) {
    const size_t lanes = kVectors == 1 ? std::min(kWidth, shape.columns - first) : kDoubleLanes;
    for (size_t row = 0; row < shape.rows;) {
      const Strided rest{a.cells + (row * a.row_step), a.row_step, a.column_step};
      double* tile = out + (row * shape.columns) + first;
      const bool is_full = row + kRows <= shape.rows;
      is_full ? AddTile<kRows, kVectors>(rest, b + first, shape, lanes, tile)
              : AddTile<1, kVectors>(rest, b + first, shape, lanes, tile);
      row += is_full ? kRows : 1;
    }
  }
  if constexpr (kVectors > 1) AddPanels<kVectors / 2>(a, b, shape, first, out);
}

void AddProduct(Strided a, const double* b, ProductShape shape, double* out) {
  // A panel of `b` stays in the first cache for all rows. Few rows gain nothing from that, and
  // rather read `b` in as few streams as a prefetcher follows.
  const size_t depth = shape.rows < 4 && shape.columns > 128 ? 8 : 64;
  for (size_t k = 0; k < shape.inner; k += depth) {
    // Only AVX-512 has the registers for the wider tile.
    AddPanels<kDoubleLanes == 8 ? 4 : 2>(
        {a.cells + (k * a.column_step), a.row_step, a.column_step}, b + (k * shape.columns),
        {shape.rows, std::min(depth, shape.inner - k), shape.columns}, 0, out);
  }
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isoclass {

HWY_EXPORT(AddProduct);

void AddProduct(Strided a, const double* b, ProductShape shape, double* out) {
  HWY_DYNAMIC_DISPATCH(AddProduct)(a, b, shape, out);
}

}  // namespace isoclass
#endif
