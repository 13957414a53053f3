#include "core/models/block_kernels.h"

#include <algorithm>
#include <array>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/block_kernels.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace isoclass::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A dot product has this many partial sums, however many of them a vector holds. No multiplication
// is fused with its addition, as some machines cannot do that.
constexpr size_t kPartialSums = 8;
using BlockTag = hn::CappedTag<float, kPartialSums>;

void CombineColumns(const float* block, std::span<const float> factors, float* out) {
  const BlockTag d;
  for (size_t row = 0; row < kBlockRows; row += hn::Lanes(d)) {
    auto sum = hn::Zero(d);
    for (size_t j = 0; j < factors.size(); ++j) {
      const auto cells = hn::LoadU(d, block + (j * kBlockRows) + row);
      sum = hn::Add(sum, hn::Mul(cells, hn::Set(d, factors[j])));
    }
    hn::StoreU(sum, d, out + row);
  }
}

void AddColumnDots(const float* block, const float* values, std::span<double> sums) {
  const BlockTag d;
  for (size_t first = 0; first < sums.size(); first += kColumnsAtOnce) {
    std::array<std::array<float, kPartialSums>, kColumnsAtOnce> parts;
    for (size_t lane = 0; lane < kPartialSums; lane += hn::Lanes(d)) {
      std::array<hn::Vec<BlockTag>, kColumnsAtOnce> dots;
      dots.fill(hn::Zero(d));
      for (size_t row = lane; row < kBlockRows; row += kPartialSums) {
        const auto value = hn::LoadU(d, values + row);
        for (size_t j = 0; j < kColumnsAtOnce; ++j) {
          const auto cells = hn::LoadU(d, block + ((first + j) * kBlockRows) + row);
          dots[j] = hn::Add(dots[j], hn::Mul(cells, value));
        }
      }
      for (size_t j = 0; j < kColumnsAtOnce; ++j) hn::StoreU(dots[j], d, &parts[j][lane]);
    }
    for (size_t j = 0; j < std::min(kColumnsAtOnce, sums.size() - first); ++j) {
      const auto& p = parts[j];
      sums[first + j] += ((p[0] + p[4]) + (p[1] + p[5])) + ((p[2] + p[6]) + (p[3] + p[7]));
    }
  }
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isoclass {

HWY_EXPORT(CombineColumns);
HWY_EXPORT(AddColumnDots);

void CombineColumns(const float* block, std::span<const float> factors, float* out) {
  HWY_DYNAMIC_DISPATCH(CombineColumns)(block, factors, out);
}

void AddColumnDots(const float* block, const float* values, std::span<double> sums) {
  HWY_DYNAMIC_DISPATCH(AddColumnDots)(block, values, sums);
}

}  // namespace isoclass
#endif
