// The screen: scores a few queries against a leaf in registers. leaf.h has the arithmetic and its
// bound. Only kernels.cc includes this, once for each instruction set.

#if defined(ISOCLASS_NEIGHBORS_SCREEN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOCLASS_NEIGHBORS_SCREEN_INL_H
#undef ISOCLASS_NEIGHBORS_SCREEN_INL_H
#else
#define ISOCLASS_NEIGHBORS_SCREEN_INL_H
#endif

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "core/neighbors/kernels.h"
#include "core/neighbors/query_batch.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace isoclass::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Along the coordinates of one point.
using RowTag = hn::CappedTag<float, Projection::kLanes>;
inline constexpr size_t kRowLanes = hn::MaxLanes(RowTag());

// Across the points of a tile. A strip is two vectors of them.
using ScoreTag = hn::CappedTag<int32_t, kTilePoints / 2>;
using Scores = hn::Vec<ScoreTag>;
inline constexpr size_t kScoreLanes = hn::MaxLanes(ScoreTag());
inline constexpr size_t kStripPoints = 2 * kScoreLanes;

// A key is a score with a point's slot in place of its low bits, so that one maximum finds both.
inline constexpr int32_t kSlotBits = kMaxLeafPoints - 1;
inline constexpr int32_t kNoKey = std::numeric_limits<int32_t>::min();

// Squared lengths of the leading and the remaining steps of a grid vector.
struct Lengths {
  float head;
  float tail;
};

// Makes a float32 sum of `width` squares a lower bound on the true one.
HWY_INLINE float ShrinkFactor(size_t width) {
  return 1 - (static_cast<float>(static_cast<int>(width) + 16) * 0x1p-23F);
}

HWY_INLINE Lengths RoundToGrid(const Grid& grid, const Leaf& leaf, const float* coordinates,
                               int16_t* steps) {
  const RowTag df;
  const hn::Rebind<int16_t, RowTag> d16;
  const auto scale = hn::Set(df, leaf.scale);
  const auto high = hn::Set(df, grid.query_limit);
  const auto low = hn::Neg(high);
  const float* centre = leaf.centre.data();
  std::array<float, 2> lengths{};
  const std::array<size_t, 2> ends = {2 * grid.head_pairs, 2 * grid.pairs};
  size_t j = 0;
  for (size_t part = 0; part < 2 && j < ends[part]; ++part) {
    auto sum = hn::Zero(df);
    for (; j < ends[part]; j += kRowLanes) {
      const auto offset = hn::Sub(hn::LoadU(df, coordinates + j), hn::LoadU(df, centre + j));
      const auto rounded = hn::Round(hn::Clamp(hn::Mul(offset, scale), low, high));
      sum = hn::MulAdd(rounded, rounded, sum);
      const auto whole = hn::ConvertInRangeTo(hn::RebindToSigned<RowTag>(), rounded);
      hn::StoreU(hn::DemoteTo(d16, whole), d16, steps + j);
    }
    lengths[part] = hn::ReduceSum(df, sum);
  }
  return {lengths[0], lengths[1]};
}

// Every point within `reach` scores above this. `length` is a lower bound on |Q|^2. The margin in
// a reach, and the one in that bound, cover the rounding here.
HWY_INLINE int32_t ScoreFloor(const Grid& grid, const Leaf& leaf, float length, float reach) {
  // Below every score, and above kNoKey.
  constexpr float kLowest = -0x1.fp30F;
  const float radius = (leaf.scale * reach) + grid.rounding;
  const float floor = ((length - (radius * radius)) / 2) - 2;
  return static_cast<int32_t>(std::min(std::max(floor, kLowest), -kLowest));
}

// For each point of the leaf, how many of its screened codes differ from the query's.
HWY_INLINE void CountMismatches(const Leaf& leaf, const int32_t* codes, size_t code_count,
                                uint8_t* counts) {
  const hn::CappedTag<uint8_t, kTilePoints> d8;
  const size_t lanes = hn::Lanes(d8);
  const size_t stride = leaf.code_stride();
  for (size_t slot = 0; slot < leaf.points.size(); slot += 2 * lanes) {
    auto left = hn::Set(d8, static_cast<uint8_t>(code_count));
    auto right = left;
    const uint8_t* row = leaf.codes.data() + slot;
    for (size_t j = 0; j < code_count; ++j, row += stride) {
      const auto code = hn::Set(d8, static_cast<uint8_t>(codes[j]));
      // A true mask is -1.
      left = hn::Add(left, hn::VecFromMask(d8, hn::Eq(code, hn::Load(d8, row))));
      right = hn::Add(right, hn::VecFromMask(d8, hn::Eq(code, hn::Load(d8, row + lanes))));
    }
    hn::StoreU(left, d8, counts + slot);
    hn::StoreU(right, d8, counts + slot + lanes);
  }
}

// The scores of kQueries queries against one strip.
template <size_t kQueries>
struct StripScores {
  // Adds the products over the pairs [begin, end). Query q's steps start at steps + q * width.
  HWY_INLINE void AddProducts(const int32_t* strip, const int16_t* steps, size_t width,
                              size_t begin, size_t end) {
    const ScoreTag d;
    const hn::Repartition<int16_t, ScoreTag> d16;
    for (size_t pair = begin; pair < end; ++pair) {
      const int32_t* row = strip + ((2 + pair) * kTilePoints);
      const auto left_points = hn::BitCast(d16, hn::Load(d, row));
      const auto right_points = hn::BitCast(d16, hn::Load(d, row + kScoreLanes));
      for (size_t q = 0; q < kQueries; ++q) {
        int32_t two_steps = 0;
        std::memcpy(&two_steps, steps + (q * width) + (2 * pair), sizeof(two_steps));
        const auto query = hn::BitCast(d16, hn::Set(d, two_steps));
        left[q] = hn::Add(left[q], hn::WidenMulPairwiseAdd(d, query, left_points));
        right[q] = hn::Add(right[q], hn::WidenMulPairwiseAdd(d, query, right_points));
      }
    }
  }

  HWY_INLINE void AddBias(const int32_t* row) {
    const ScoreTag d;
    for (size_t q = 0; q < kQueries; ++q) {
      left[q] = hn::Add(left[q], hn::Load(d, row));
      right[q] = hn::Add(right[q], hn::Load(d, row + kScoreLanes));
    }
  }

  HWY_INLINE bool AnyAbove(const std::array<int32_t, kQueries>& floors) const {
    const ScoreTag d;
    auto above = hn::MaskFalse(d);
    for (size_t q = 0; q < kQueries; ++q) {
      above = hn::Or(above, hn::Gt(hn::Max(left[q], right[q]), hn::Set(d, floors[q])));
    }
    return !hn::AllFalse(d, above);
  }

  std::array<Scores, kQueries> left;
  std::array<Scores, kQueries> right;
};

// The greatest of `keys` that is below `limit`, or kNoKey.
HWY_INLINE int32_t NextKey(const int32_t* keys, size_t count, int32_t limit) {
  const ScoreTag d;
  // Less the limit, and wrapped around, the keys below it are the greatest.
  const hn::RebindToUnsigned<ScoreTag> du;
  const auto shift = hn::Set(d, limit);
  auto left = hn::Zero(du);
  auto right = left;
  for (size_t i = 0; i < count; i += kStripPoints) {
    left = hn::Max(left, hn::BitCast(du, hn::Sub(hn::Load(d, keys + i), shift)));
    right = hn::Max(right, hn::BitCast(du, hn::Sub(hn::Load(d, keys + i + kScoreLanes), shift)));
  }
  const uint32_t greatest = hn::ReduceMax(du, hn::Max(left, right));
  const auto key = static_cast<int32_t>(greatest + static_cast<uint32_t>(limit));
  return key < limit ? key : kNoKey;
}

// Offers the points behind `keys` best first, so that the reach shrinks before most are measured.
HWY_INLINE void OfferBestFirst(const PointTree& tree, const Leaf& leaf, const int32_t* keys,
                               size_t count, float length, int32_t floor, size_t query,
                               QueryBatch& batch) {
  int32_t key = NextKey(keys, count, std::numeric_limits<int32_t>::max());
  for (; (key | kSlotBits) > floor; key = NextKey(keys, count, key)) {
    const size_t slot = key & kSlotBits;
    if (slot >= leaf.points.size() || !batch.Offer(query, tree, leaf.points[slot])) continue;
    if (batch.reach(query) < 0) return;
    floor = ScoreFloor(batch.space().grid, leaf, length, batch.reach(query));
  }
}

template <size_t kQueries>
void ScreenAndOffer(const PointTree& tree, const Leaf& leaf, const Visitor* visitors,
                    QueryBatch& batch, int16_t* HWY_RESTRICT steps) {
  const ScoreTag d;
  const Grid grid = batch.space().grid;
  const size_t width = leaf.centre.size();
  const size_t code_count = batch.space().projection.code_count();

  std::array<float, kQueries> lengths;
  std::array<int32_t, kQueries> head_floors;
  std::array<int32_t, kQueries> floors;
  std::array<std::array<uint8_t, kMaxLeafPoints>, kQueries> mismatches;
  for (size_t q = 0; q < kQueries; ++q) {
    const size_t query = visitors[q].query;
    const Lengths parts = RoundToGrid(grid, leaf, batch.coordinates(query), steps + (q * width));
    lengths[q] = (parts.head + parts.tail) * ShrinkFactor(width);
    head_floors[q] = ScoreFloor(grid, leaf, parts.head * ShrinkFactor(width), batch.reach(query));
    floors[q] = ScoreFloor(grid, leaf, lengths[q], batch.reach(query));
    if (code_count > 0) CountMismatches(leaf, batch.codes(query), code_count, mismatches[q].data());
  }

  alignas(64) std::array<std::array<int32_t, kMaxLeafPoints>, kQueries> keys;
  size_t key_count = 0;
  const int32_t* tiles = leaf.tiles.data();
  const size_t size = leaf.points.size();
  for (size_t slot = 0; slot < size; slot += kStripPoints) {
    const int32_t* strip = tiles + (slot / kTilePoints * grid.tile_size()) + (slot % kTilePoints);
    StripScores<kQueries> scores;
    for (size_t q = 0; q < kQueries; ++q) {
      scores.left[q] = hn::Load(d, strip);
      scores.right[q] = hn::Load(d, strip + kScoreLanes);
    }
    if (code_count > 0) {
      const auto cost = [&](const uint8_t* counts) HWY_ATTR {
        const auto wide = hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, ScoreTag>(), counts));
        return hn::Mul(wide, hn::Set(d, leaf.mismatch_score));
      };
      for (size_t q = 0; q < kQueries; ++q) {
        scores.left[q] = hn::Sub(scores.left[q], cost(&mismatches[q][slot]));
        scores.right[q] = hn::Sub(scores.right[q], cost(&mismatches[q][slot + kScoreLanes]));
      }
    }
    // The head alone gives a lower bound on the distance, which rules most strips out.
    scores.AddProducts(strip, steps, width, 0, grid.head_pairs);
    if (!scores.AnyAbove(head_floors)) continue;
    if (grid.head_pairs < grid.pairs) {
      scores.AddBias(strip + kTilePoints);
      scores.AddProducts(strip, steps, width, grid.head_pairs, grid.pairs);
      if (!scores.AnyAbove(floors)) continue;
    }
    const auto left_slots = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<int32_t>(slot)));
    const auto right_slots = hn::Add(left_slots, hn::Set(d, kScoreLanes));
    const auto high_bits = hn::Set(d, ~kSlotBits);
    for (size_t q = 0; q < kQueries; ++q) {
      int32_t* out = &keys[q][key_count];
      hn::Store(hn::OrAnd(left_slots, scores.left[q], high_bits), d, out);
      hn::Store(hn::OrAnd(right_slots, scores.right[q], high_bits), d, out + kScoreLanes);
    }
    key_count += kStripPoints;
  }

  if (key_count == 0) return;
  for (size_t q = 0; q < kQueries; ++q) {
    OfferBestFirst(tree, leaf, keys[q].data(), key_count, lengths[q], floors[q], visitors[q].query,
                   batch);
  }
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
