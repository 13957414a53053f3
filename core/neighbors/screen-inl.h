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
#include <utility>

#include "core/neighbors/kernels.h"
#include "core/neighbors/query_batch.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace isoclass::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Along the coordinates of one point.
using RowTag = hn::CappedTag<float, Projection::kLanes>;
inline constexpr size_t kRowLanes = hn::MaxLanes(RowTag());

// Across the points of a strip, which is two vectors of them.
using ScoreTag = hn::CappedTag<int32_t, kTilePoints / 2>;
using Scores = hn::Vec<ScoreTag>;
inline constexpr size_t kScoreLanes = hn::MaxLanes(ScoreTag());
inline constexpr size_t kStripPoints = 2 * kScoreLanes;

// A key is a score with a point's slot in place of its low bits, so that one maximum finds both.
inline constexpr int32_t kSlotBits = kMaxLeafPoints - 1;
inline constexpr int32_t kNoKey = std::numeric_limits<int32_t>::min();

// Makes a float32 sum of `width` squares a lower bound on the true one.
HWY_INLINE float ShrinkFactor(size_t width) {
  return 1 - (static_cast<float>(static_cast<int>(width) + 16) * 0x1p-23F);
}

// Also writes the squared length of the steps of each stage.
HWY_INLINE void RoundToGrid(const Grid& grid, const Leaf& leaf, const float* coordinates,
                            int16_t* HWY_RESTRICT steps, float* HWY_RESTRICT lengths) {
  const RowTag df;
  const hn::Rebind<int16_t, RowTag> d16;
  const auto scale = hn::Set(df, leaf.scale);
  const auto high = hn::Set(df, grid.query_limit);
  const auto low = hn::Neg(high);
  const float* centre = leaf.centre.data();
  size_t j = 0;
  for (size_t stage = 0; stage < grid.stages; ++stage) {
    auto sum = hn::Zero(df);
    for (const size_t end = 2 * grid.stage_ends[stage]; j < end; j += kRowLanes) {
      const auto offset = hn::Sub(hn::LoadU(df, coordinates + j), hn::LoadU(df, centre + j));
      const auto rounded = hn::Round(hn::Clamp(hn::Mul(offset, scale), low, high));
      sum = hn::MulAdd(rounded, rounded, sum);
      const auto whole = hn::ConvertInRangeTo(hn::RebindToSigned<RowTag>(), rounded);
      hn::StoreU(hn::DemoteTo(d16, whole), d16, steps + j);
    }
    lengths[stage] = hn::ReduceSum(df, sum);
  }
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

template <typename Pairs>
HWY_INLINE Scores AddPairProducts(Pairs a, Pairs b, Scores sums) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2
  // One instruction with VNNI. On x86 its sums stay in order, and the second is not used.
  Scores unused = hn::Zero(ScoreTag());
  return hn::ReorderWidenMulAccumulate(ScoreTag(), a, b, sums, unused);
#else
  return hn::Add(sums, hn::WidenMulPairwiseAdd(ScoreTag(), a, b));
#endif
}

// The most queries whose scores fit in registers.
inline constexpr size_t kSquadSize = 4;

// What the screen knows about a few queries at one leaf.
struct Squad {
  const Visitor* visitors;
  // A row for each query.
  int16_t* steps;
  // Lower bounds on |Q|^2.
  std::array<float, kSquadSize> lengths;
  // For each stage and query, the ScoreFloor of the coordinates so far.
  std::array<std::array<int32_t, kSquadSize>, Projection::kMaxStages> floors;
  std::array<std::array<uint8_t, kMaxLeafPoints>, kSquadSize> mismatches;
  // For each query, those of the strips in which some query found something.
  size_t key_count;
  alignas(64) std::array<std::array<int32_t, kMaxLeafPoints>, kSquadSize> keys;
};

// The scores of kQueries queries against one strip.
template <size_t kQueries>
struct StripScores {
  // Adds the products over the pairs [begin, end). Query q's steps start at steps + q * width.
  HWY_INLINE void AddProducts(const int32_t* pairs, const int16_t* steps, size_t width,
                              size_t begin, size_t end) {
    const ScoreTag d;
    const hn::Repartition<int16_t, ScoreTag> d16;
    for (size_t pair = begin; pair < end; ++pair) {
      const int32_t* row = pairs + (pair * kStripPoints);
      const auto left_points = hn::BitCast(d16, hn::Load(d, row));
      const auto right_points = hn::BitCast(d16, hn::Load(d, row + kScoreLanes));
      for (size_t q = 0; q < kQueries; ++q) {
        int32_t two_steps = 0;
        std::memcpy(&two_steps, steps + (q * width) + (2 * pair), sizeof(two_steps));
        const auto query = hn::BitCast(d16, hn::Set(d, two_steps));
        left[q] = AddPairProducts(query, left_points, left[q]);
        right[q] = AddPairProducts(query, right_points, right[q]);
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

  HWY_INLINE bool AnyAbove(const std::array<int32_t, kSquadSize>& floors) const {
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

HWY_INLINE void Prepare(const Leaf& leaf, const QueryBatch& batch, size_t size, Squad& squad) {
  const Grid& grid = batch.space().grid;
  const size_t width = leaf.centre.size();
  const size_t code_count = batch.space().projection.code_count();
  for (size_t q = 0; q < size; ++q) {
    const size_t query = squad.visitors[q].query;
    std::array<float, Projection::kMaxStages> parts;
    RoundToGrid(grid, leaf, batch.coordinates(query), squad.steps + (q * width), parts.data());
    float sum = 0;
    for (size_t stage = 0; stage < grid.stages; ++stage) {
      sum += parts[stage];
      squad.floors[stage][q] =
          ScoreFloor(grid, leaf, sum * ShrinkFactor(width), batch.reach(query));
    }
    squad.lengths[q] = sum * ShrinkFactor(width);
    if (code_count > 0) {
      CountMismatches(leaf, batch.codes(query), code_count, squad.mismatches[q].data());
    }
  }
  squad.key_count = 0;
}

// Scores the strips of the slots [begin, end), and keeps the keys of those that hold a candidate.
template <size_t kQueries>
HWY_NOINLINE void Screen(const Grid& grid, const Leaf& leaf, size_t begin, size_t end,
                         Squad& squad) {
  const ScoreTag d;
  const size_t width = leaf.centre.size();
  const size_t stages = grid.stages;
  const size_t rows = grid.rows();
  const bool has_codes = leaf.codes.size() > 0;
  const int32_t* tiles = leaf.tiles.data();
  const int16_t* steps = squad.steps;
  for (size_t slot = begin; slot < end; slot += kStripPoints) {
    const int32_t* strip = tiles + (slot * rows);
    StripScores<kQueries> scores;
    for (size_t q = 0; q < kQueries; ++q) {
      scores.left[q] = hn::Load(d, strip);
      scores.right[q] = hn::Load(d, strip + kScoreLanes);
    }
    if (has_codes) {
      const auto cost = [&](const uint8_t* counts) HWY_ATTR {
        const auto wide = hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, ScoreTag>(), counts));
        return hn::Mul(wide, hn::Set(d, leaf.mismatch_score));
      };
      for (size_t q = 0; q < kQueries; ++q) {
        scores.left[q] = hn::Sub(scores.left[q], cost(&squad.mismatches[q][slot]));
        scores.right[q] = hn::Sub(scores.right[q], cost(&squad.mismatches[q][slot + kScoreLanes]));
      }
    }
    // The stages so far give a lower bound on the distance, which rules most strips out early.
    size_t stage = 0;
    for (size_t pair = 0;; scores.AddBias(strip + (stage * kStripPoints))) {
      const size_t stop = grid.stage_ends[stage];
      scores.AddProducts(strip + (stages * kStripPoints), steps, width, pair, stop);
      pair = stop;
      if (!scores.AnyAbove(squad.floors[stage])) break;
      if (++stage == stages) break;
    }
    if (stage < stages) continue;

    const auto left_slots = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<int32_t>(slot)));
    const auto right_slots = hn::Add(left_slots, hn::Set(d, kScoreLanes));
    const auto high_bits = hn::Set(d, ~kSlotBits);
    const size_t at = std::exchange(squad.key_count, squad.key_count + kStripPoints);
    for (size_t q = 0; q < kQueries; ++q) {
      int32_t* out = &squad.keys[q][at];
      hn::Store(hn::OrAnd(left_slots, scores.left[q], high_bits), d, out);
      hn::Store(hn::OrAnd(right_slots, scores.right[q], high_bits), d, out + kScoreLanes);
    }
  }
}

inline void VisitLeaf(const PointTree& tree, const Leaf& leaf, std::span<const Visitor> visitors,
                      QueryBatch& batch, int16_t* scratch) {
  static_assert(kSquadSize == 4);
  constexpr std::array kScreens = {&Screen<1>, &Screen<2>, &Screen<3>, &Screen<4>};
  // A leaf that overflows the first-level cache is read in parts, each by several squads in turn.
  constexpr size_t kCachedCells = 4096;
  const Grid& grid = batch.space().grid;
  const size_t points = leaf.points.size();
  const bool is_cached = points * grid.rows() <= 2 * kCachedCells;
  const size_t part =
      is_cached ? points : RoundUp(DivideUp(kCachedCells, grid.rows()), kStripPoints);
  std::array<Squad, kMaxParty / kSquadSize> squads;
  while (!visitors.empty()) {
    const size_t party = std::min(visitors.size(), is_cached ? kSquadSize : kMaxParty);
    const auto for_each_squad = [&](const auto& visit) HWY_ATTR {
      for (size_t first = 0; first < party; first += kSquadSize) {
        visit(squads[first / kSquadSize], first, std::min(kSquadSize, party - first));
      }
    };
    for_each_squad([&](Squad& squad, size_t first, size_t size) HWY_ATTR {
      squad.visitors = &visitors[first];
      squad.steps = scratch + (first * leaf.centre.size());
      Prepare(leaf, batch, size, squad);
    });
    for (size_t slot = 0; slot < points; slot += part) {
      for_each_squad([&](Squad& squad, size_t, size_t size) HWY_ATTR {
        kScreens[size - 1](grid, leaf, slot, std::min(points, slot + part), squad);
      });
    }
    for_each_squad([&](const Squad& squad, size_t, size_t size) HWY_ATTR {
      for (size_t q = 0; q < size && squad.key_count > 0; ++q) {
        OfferBestFirst(tree, leaf, squad.keys[q].data(), squad.key_count, squad.lengths[q],
                       squad.floors[grid.stages - 1][q], squad.visitors[q].query, batch);
      }
    });
    visitors = visitors.subspan(party);
  }
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
