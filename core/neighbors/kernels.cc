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
#include "hwy/cache_control.h"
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

void PackTiles(const Grid& grid, const float* coordinates, Leaf& leaf) {
  // Unused places score lower than any point that is not absurdly far.
  constexpr int32_t kUnusedBias = -(1 << 30);
  const size_t width = leaf.centre.size();
  const size_t size = leaf.points.size();
  // A strip's worth at a time, so that each of its rows is written in one go.
  Buffer<int16_t> steps(kStripPoints * width);
  for (size_t first = 0; first < size; first += kStripPoints) {
    int32_t* strip = &leaf.tiles[first * grid.rows()];
    for (size_t i = 0; i < kStripPoints; ++i) {
      std::array<float, Projection::kMaxStages> lengths{};
      if (first + i < size) {
        const float* point = coordinates + (leaf.points[first + i] * width);
        RoundToGrid(grid, leaf, point, &steps[i * width], lengths.data());
      } else {
        std::fill_n(&steps[i * width], width, 0);
      }
      for (size_t stage = 0; stage < grid.stages; ++stage) {
        // Rounded down, and by more than the float32 sums can be off, which only raises scores.
        strip[(stage * kStripPoints) + i] =
            -static_cast<int32_t>(lengths[stage] * ShrinkFactor(width) / 2);
      }
      if (first + i >= size) strip[i] = kUnusedBias;
    }
    int32_t* out = strip + (grid.stages * kStripPoints);
    for (size_t pair = 0; pair < grid.pairs; ++pair) {
      for (size_t i = 0; i < kStripPoints; ++i) {
        std::memcpy(out++, &steps[(i * width) + (2 * pair)], sizeof(int32_t));
      }
    }
  }
}

constexpr size_t kRotatedRows = 4;

// out = rows x matrix, for the first `count` of kRotatedRows rows.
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

// Calls `store(j, values)` for the centred and weighted numbers of `point`.
HWY_INLINE void Standardise(const CoordinateMap& map, Point point, const auto& store) {
  const hn::CappedTag<double, Metric::kLanes> dd;
  const double* centres = map.centres.data();
  const double* factors = map.factors.data();
  const auto high = hn::Set(dd, CoordinateMap::kLimit);
  for (size_t j = 0, end = map.dimensions; j < end; j += hn::Lanes(dd)) {
    const auto offset = hn::Sub(hn::LoadU(dd, point.numbers + j), hn::LoadU(dd, centres + j));
    store(j, hn::Clamp(hn::Mul(offset, hn::LoadU(dd, factors + j)), hn::Neg(high), high));
  }
}

void MapPoints(const CoordinateMap& map, std::span<const Point> points, float* coordinates) {
  const hn::CappedTag<double, Metric::kLanes> dd;
  const hn::Rebind<float, decltype(dd)> df;
  const size_t width = map.centres.size();
  const auto prefetch = [&](size_t i) {
    // The queries of a batch are near each other in space, but not in memory.
    constexpr size_t kAhead = 8;
    if (i + kAhead >= points.size()) return;
    for (size_t j = 0; j <= std::min<size_t>(map.dimensions, 32); j += 8) {
      hwy::Prefetch(points[i + kAhead].numbers + std::min(j, map.dimensions));
    }
  };
  if (!map.rotation.empty()) {
    std::vector<double> block(kRotatedRows * width);
    for (size_t first = 0; first < points.size(); first += kRotatedRows) {
      const size_t count = std::min(kRotatedRows, points.size() - first);
      for (size_t i = 0; i < count; ++i) {
        prefetch(first + i);
        Standardise(map, points[first + i],
                    [&, row = &block[i * width]](size_t j, auto values)
                        HWY_ATTR { hn::StoreU(values, dd, row + j); });
      }
      RotateRows(block.data(), count, map.rotation.data(), map.dimensions, width,
                 coordinates + (first * width));
    }
    return;
  }
  std::vector<float> unordered(map.order.empty() ? 0 : width);
  for (size_t i = 0; i < points.size(); ++i) {
    prefetch(i);
    float* out = coordinates + (i * width);
    std::fill_n(out + width - Projection::kLanes, Projection::kLanes, 0);
    float* row = map.order.empty() ? out : unordered.data();
    Standardise(map, points[i], [&](size_t j, auto values) HWY_ATTR {
      hn::StoreU(hn::DemoteTo(df, values), df, row + j);
    });
    for (const int32_t number : map.order) *out++ = row[number];
  }
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isoclass {

HWY_EXPORT(FilterByBox);
HWY_EXPORT(VisitLeaf);
HWY_EXPORT(PackTiles);
HWY_EXPORT(MapPoints);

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

void MapPoints(const CoordinateMap& map, std::span<const Point> points, float* coordinates) {
  HWY_DYNAMIC_DISPATCH(MapPoints)(map, points, coordinates);
}

}  // namespace isoclass
#endif
