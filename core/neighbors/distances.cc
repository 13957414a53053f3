// Metric::Distances: the operations of Metric::Between in the same order, for several pairs at
// once, since one pair's additions have to wait for each other.
#include <array>

#include "core/neighbors/metric.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/neighbors/distances.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace isoclass::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Writes the weighted sum of squares to out[i] for each of `chosen`, whose size is a multiple of 4.
void SumSquares(const double* weights, const double* from, const Points& to,
                std::span<const RowId> chosen, double* out) {
  constexpr size_t kPairs = 4;
  const hn::CappedTag<double, Metric::kLanes> d;
  for (size_t first = 0; first < chosen.size(); first += kPairs) {
    std::array<const double*, kPairs> others;
    for (size_t i = 0; i < kPairs; ++i) others[i] = to[chosen[first + i]].numbers;
    std::array<std::array<double, Metric::kLanes>, kPairs> parts;
    for (size_t lane = 0; lane < Metric::kLanes; lane += hn::Lanes(d)) {
      std::array<decltype(hn::Zero(d)), kPairs> sums;
      sums.fill(hn::Zero(d));
      for (size_t j = lane; j < to.number_width(); j += Metric::kLanes) {
        const auto weight = hn::LoadU(d, weights + j);
        const auto value = hn::LoadU(d, from + j);
        for (size_t i = 0; i < kPairs; ++i) {
          const auto difference = hn::Sub(value, hn::LoadU(d, others[i] + j));
          sums[i] = hn::Add(sums[i], hn::Mul(weight, hn::Mul(difference, difference)));
        }
      }
      for (size_t i = 0; i < kPairs; ++i) hn::StoreU(sums[i], d, &parts[i][lane]);
    }
    for (size_t i = 0; i < kPairs; ++i) {
      out[first + i] = (parts[i][0] + parts[i][2]) + (parts[i][1] + parts[i][3]);
    }
  }
}

}  // namespace isoclass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isoclass {

HWY_EXPORT(SumSquares);

void Metric::Distances(Point from, const Points& to, std::span<const RowId> chosen,
                       double* out) const {
  const size_t together = outcomes_ > 0 ? 0 : chosen.size() / 4 * 4;
  HWY_DYNAMIC_DISPATCH(SumSquares)(weights_.data(), from.numbers, to, chosen.first(together), out);
  for (size_t i = 0; i < together && code_width_ > 0; ++i) {
    out[i] += MismatchesBetween(from, to[chosen[i]]);
  }
  for (size_t i = together; i < chosen.size(); ++i) out[i] = Between(from, to[chosen[i]]);
}

}  // namespace isoclass
#endif
