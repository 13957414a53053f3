#include "core/neighbors/kernels.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "core/neighbors/query_batch.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/neighbors/kernels.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep

#include "core/neighbors/screen-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace isoclass::HWY_NAMESPACE {

// kWidth is the width of a box, known here so that the box stays in registers.
template <size_t kWidth>
size_t FilterByBoxOfWidth(const Node& node, const QueryBatch& batch,
                          std::span<const Visitor> visitors, Visitor* out) {
  const RowTag df;
  const hn::RebindToUnsigned<RowTag> du;
  const float* low = node.box.data();
  const float* high = low + kWidth;
  const std::span<const uint32_t> masks = node.code_masks;
  const auto mismatch_cost = hn::Set(df, batch.space().projection.mismatch_cost());
  size_t count = 0;
  for (const Visitor visitor : visitors) {
    const float* coordinates = batch.coordinates(visitor.query);
    auto sum = hn::Zero(df);
    for (size_t j = 0; j < kWidth; j += kRowLanes) {
      const auto value = hn::LoadU(df, coordinates + j);
      const auto nearest = hn::Clamp(value, hn::LoadU(df, low + j), hn::LoadU(df, high + j));
      const auto offset = hn::Sub(value, nearest);
      sum = hn::MulAdd(offset, offset, sum);
    }
    for (size_t j = 0; j < masks.size(); j += kRowLanes) {
      const auto missing =
          hn::AndNot(hn::LoadU(du, &masks[j]), hn::LoadU(du, batch.code_bits(visitor.query) + j));
      const auto present = hn::RebindMask(df, hn::Eq(missing, hn::Zero(du)));
      sum = hn::Add(sum, hn::IfThenZeroElse(present, mismatch_cost));
    }
    const float gap = hn::ReduceSum(df, sum);
    out[count] = {visitor.query, gap};
    count += gap <= batch.squared_reach(visitor.query) ? 1 : 0;
  }
  return count;
}

size_t FilterByBox(const Node& node, const QueryBatch& batch, std::span<const Visitor> visitors,
                   Visitor* out) {
  static_assert(Projection::kMaxBoxWidth == 32 && Projection::kLanes == 8);
  switch (node.box.size() / 2) {
    case 8:
      return FilterByBoxOfWidth<8>(node, batch, visitors, out);
    case 16:
      return FilterByBoxOfWidth<16>(node, batch, visitors, out);
    case 24:
      return FilterByBoxOfWidth<24>(node, batch, visitors, out);
    default:
      return FilterByBoxOfWidth<32>(node, batch, visitors, out);
  }
}

void VisitLeaf(const PointTree& tree, const Leaf& leaf, std::span<const Visitor> visitors,
               QueryBatch& batch, int16_t* scratch) {
  static_assert(kQueriesAtOnce == 4);
  for (; visitors.size() >= 4; visitors = visitors.subspan(4)) {
    ScreenAndOffer<4>(tree, leaf, visitors.data(), batch, scratch);
  }
  if (visitors.size() == 3) ScreenAndOffer<3>(tree, leaf, visitors.data(), batch, scratch);
  if (visitors.size() == 2) ScreenAndOffer<2>(tree, leaf, visitors.data(), batch, scratch);
  if (visitors.size() == 1) ScreenAndOffer<1>(tree, leaf, visitors.data(), batch, scratch);
}

void PackTiles(const Grid& grid, const float* coordinates, Leaf& leaf) {
  // Unused places score lower than any point that is not absurdly far.
  constexpr int32_t kUnusedBias = -(1 << 30);
  const size_t width = leaf.centre.size();
  std::vector<int16_t> steps(width);
  const size_t places = RoundUp(leaf.points.size(), kTilePoints);
  for (size_t slot = 0; slot < places; ++slot) {
    int32_t* column = &leaf.tiles[(slot / kTilePoints * grid.tile_size()) + (slot % kTilePoints)];
    if (slot < leaf.points.size()) {
      const Lengths lengths =
          RoundToGrid(grid, leaf, coordinates + (leaf.points[slot] * width), steps.data());
      // Rounded down, and by more than the float32 sums can be off, which only raises scores.
      column[0] = -static_cast<int32_t>(lengths.head * ShrinkFactor(width) / 2);
      column[kTilePoints] = -static_cast<int32_t>(lengths.tail * ShrinkFactor(width) / 2);
    } else {
      std::ranges::fill(steps, 0);
      column[0] = kUnusedBias;
      column[kTilePoints] = 0;
    }
    for (size_t pair = 0; pair < grid.pairs; ++pair) {
      std::memcpy(column + ((2 + pair) * kTilePoints), &steps[2 * pair], sizeof(int32_t));
    }
  }
}

void RotateRows(const double* rows, size_t count, const double* matrix, size_t dimensions,
                size_t width, float* out) {
  const hn::CappedTag<double, 4> dd;
  const hn::Rebind<float, decltype(dd)> df;
  const size_t lanes = hn::Lanes(dd);
  for (size_t column = 0; column < width; column += 2 * lanes) {
    std::array<std::array<hn::Vec<decltype(dd)>, 2>, kRotatedRows> sums;
    for (auto& sum : sums) sum = {hn::Zero(dd), hn::Zero(dd)};
    for (size_t j = 0; j < dimensions; ++j) {
      const auto left = hn::LoadU(dd, matrix + (j * width) + column);
      const auto right = hn::LoadU(dd, matrix + (j * width) + column + lanes);
      for (size_t i = 0; i < kRotatedRows; ++i) {
        const auto value = hn::Set(dd, rows[(i * width) + j]);
        sums[i] = {hn::MulAdd(value, left, sums[i][0]), hn::MulAdd(value, right, sums[i][1])};
      }
    }
    for (size_t i = 0; i < kRotatedRows; ++i) {
      if (i >= count) break;
      hn::StoreU(hn::DemoteTo(df, sums[i][0]), df, out + (i * width) + column);
      hn::StoreU(hn::DemoteTo(df, sums[i][1]), df, out + (i * width) + column + lanes);
    }
  }
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isoclass {

HWY_EXPORT(FilterByBox);
HWY_EXPORT(VisitLeaf);
HWY_EXPORT(PackTiles);
HWY_EXPORT(RotateRows);

size_t FilterByBox(const Node& node, const QueryBatch& batch, std::span<const Visitor> visitors,
                   Visitor* out) {
  return HWY_DYNAMIC_DISPATCH(FilterByBox)(node, batch, visitors, out);
}

void VisitLeaf(const PointTree& tree, const Leaf& leaf, std::span<const Visitor> visitors,
               QueryBatch& batch, int16_t* scratch) {
  HWY_DYNAMIC_DISPATCH(VisitLeaf)(tree, leaf, visitors, batch, scratch);
}

void PackTiles(const Grid& grid, const float* coordinates, Leaf& leaf) {
  HWY_DYNAMIC_DISPATCH(PackTiles)(grid, coordinates, leaf);
}

void RotateRows(const double* rows, size_t count, const double* matrix, size_t dimensions,
                size_t width, float* out) {
  HWY_DYNAMIC_DISPATCH(RotateRows)(rows, count, matrix, dimensions, width, out);
}

}  // namespace isoclass
#endif
