#include "core/models/svm_kernels.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/svm_kernels.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace isoclass::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// No multiplication is fused with its addition, as some machines cannot do that.
using KernelTag = hn::CappedTag<float, kKernelTileRows / 2>;
using Floats = hn::Vec<KernelTag>;
constexpr size_t kKernelLanes = hn::MaxLanes(KernelTag());

// Within 2e-7 of itself. The limit keeps later products clear of subnormal numbers, which are slow.
HWY_INLINE Floats TwoToTheMinus(Floats power) {
  const KernelTag d;
  const hn::RebindToSigned<KernelTag> di;
  power = hn::Min(power, hn::Set(d, 60));
  // Adding this leaves the nearest integer in the low bits.
  const Floats magic = hn::Set(d, 0x1.8p23F);
  const Floats whole = hn::Add(power, magic);
  const Floats rest = hn::Sub(hn::Sub(whole, magic), power);
  // Taylor's series: ln(2)^n / n!.
  Floats sum = hn::Set(d, 1.540353e-4F);
  for (const float term :
       {1.333356e-3F, 9.618129e-3F, 5.550411e-2F, 0.2402265F, std::numbers::ln2_v<float>, 1.F}) {
    sum = hn::Add(hn::Mul(sum, rest), hn::Set(d, term));
  }
  return hn::BitCast(d, hn::Sub(hn::BitCast(di, sum), hn::ShiftLeft<23>(hn::BitCast(di, whole))));
}

// Differences are squared directly: by dot products, rows far from the mean would lose precision.
void FillKernel(const float* tile, FloatRows rows, std::span<const RowId> centres, float* out,
                size_t stride) {
  constexpr size_t kAtOnce = 4;
  const KernelTag d;
  for (size_t first = 0; first < centres.size(); first += kAtOnce) {
    std::array<const float*, kAtOnce> centre;
    std::array<float*, kAtOnce> values;
    for (size_t c = 0; c < kAtOnce; ++c) {
      // Past the end, the last centre is done again.
      const size_t index = std::min(first + c, centres.size() - 1);
      centre[c] = rows[centres[index]];
      values[c] = out + (index * stride);
    }
    for (size_t lane = 0; lane < kKernelTileRows; lane += 2 * kKernelLanes) {
      std::array<Floats, kAtOnce> left;
      std::array<Floats, kAtOnce> right;
      for (size_t c = 0; c < kAtOnce; ++c) left[c] = right[c] = hn::Zero(d);
      for (size_t j = 0; j < rows.width; ++j) {
        const Floats left_cells = hn::Load(d, tile + (j * kKernelTileRows) + lane);
        const Floats right_cells = hn::Load(d, tile + (j * kKernelTileRows) + lane + kKernelLanes);
        for (size_t c = 0; c < kAtOnce; ++c) {
          const Floats left_gap = hn::Sub(left_cells, hn::Set(d, centre[c][j]));
          const Floats right_gap = hn::Sub(right_cells, hn::Set(d, centre[c][j]));
          left[c] = hn::Add(left[c], hn::Mul(left_gap, left_gap));
          right[c] = hn::Add(right[c], hn::Mul(right_gap, right_gap));
        }
      }
      HWY_UNROLL(4)
      for (size_t c = 0; c < kAtOnce; ++c) {
        hn::StoreU(TwoToTheMinus(left[c]), d, values[c] + lane);
        hn::StoreU(TwoToTheMinus(right[c]), d, values[c] + lane + kKernelLanes);
      }
    }
  }
}

void AddWeightedRows(const float* values, std::span<const float> factors, double* sums) {
  const KernelTag d;
  std::array<Floats, kKernelTileRows / kKernelLanes> parts;
  parts.fill(hn::Zero(d));
  for (const float factor : factors) {
    for (Floats& part : parts) {
      part = hn::Add(part, hn::Mul(hn::LoadU(d, values), hn::Set(d, factor)));
      values += kKernelLanes;
    }
  }
  std::array<float, kKernelTileRows> totals;
  for (size_t i = 0; i < parts.size(); ++i) hn::StoreU(parts[i], d, &totals[i * kKernelLanes]);
  for (size_t i = 0; i < kKernelTileRows; ++i) sums[i] += totals[i];
}

// The first of `values` that equals the greatest lane of `greatest`.
HWY_INLINE size_t FirstPlaceOf(Floats greatest, const float* values, size_t size) {
  const KernelTag d;
  const Floats wanted = hn::MaxOfLanes(d, greatest);
  for (size_t i = 0; i < size; i += kKernelLanes) {
    const intptr_t lane = hn::FindFirstTrue(d, hn::Eq(hn::Load(d, values + i), wanted));
    if (lane >= 0) return i + lane;
  }
  return 0;
}

size_t StepAndFindSteepest(const Slopes& slopes, const float* rising, const float* falling,
                           float step, float& gap) {
  const KernelTag d;
  const auto [size, values, can_rise, can_fall, scratch] = slopes;
  Floats up = hn::Set(d, -std::numeric_limits<float>::infinity());
  Floats down = up;
  for (size_t i = 0; i < size; i += kKernelLanes) {
    const Floats change = hn::Sub(hn::Load(d, rising + i), hn::Load(d, falling + i));
    const Floats slope = hn::Sub(hn::Load(d, values + i), hn::Mul(change, hn::Set(d, step)));
    const Floats rise = hn::Add(hn::Load(d, can_rise + i), slope);
    hn::Store(slope, d, values + i);
    hn::Store(rise, d, scratch + i);
    up = hn::Max(up, rise);
    down = hn::Max(down, hn::Sub(hn::Load(d, can_fall + i), slope));
  }
  gap = hn::ReduceMax(d, up) + hn::ReduceMax(d, down);
  return FirstPlaceOf(up, scratch, size);
}

size_t BestPartner(const Slopes& slopes, float slope, const float* kernel) {
  const KernelTag d;
  const auto [size, values, can_rise, can_fall, scratch] = slopes;
  Floats best = hn::Zero(d);
  for (size_t i = 0; i < size; i += kKernelLanes) {
    const Floats drop = hn::Sub(hn::Set(d, slope), hn::Load(d, values + i));
    const Floats allowed = hn::Max(hn::Add(drop, hn::Load(d, can_fall + i)), hn::Zero(d));
    const Floats curvature =
        hn::Max(hn::Sub(hn::Set(d, 1), hn::Load(d, kernel + i)), hn::Set(d, kLeastCurvature));
    const Floats gain = hn::Div(hn::Mul(allowed, allowed), curvature);
    hn::Store(gain, d, scratch + i);
    best = hn::Max(best, gain);
  }
  return FirstPlaceOf(best, scratch, size);
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isoclass {

HWY_EXPORT(FillKernel);
HWY_EXPORT(AddWeightedRows);
HWY_EXPORT(StepAndFindSteepest);
HWY_EXPORT(BestPartner);

void FillKernel(const float* tile, FloatRows rows, std::span<const RowId> centres, float* out,
                size_t stride) {
  HWY_DYNAMIC_DISPATCH(FillKernel)(tile, rows, centres, out, stride);
}

void AddWeightedRows(const float* values, std::span<const float> factors, double* sums) {
  HWY_DYNAMIC_DISPATCH(AddWeightedRows)(values, factors, sums);
}

size_t StepAndFindSteepest(const Slopes& slopes, const float* rising, const float* falling,
                           float step, float& gap) {
  return HWY_DYNAMIC_DISPATCH(StepAndFindSteepest)(slopes, rising, falling, step, gap);
}

size_t BestPartner(const Slopes& slopes, float slope, const float* kernel) {
  return HWY_DYNAMIC_DISPATCH(BestPartner)(slopes, slope, kernel);
}

}  // namespace isoclass
#endif
