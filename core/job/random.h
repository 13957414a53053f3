// Counter-based random numbers. A stream is a pure function of the keys it was forked with, so any
// row can be made on any thread or machine, in any order.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "absl/numeric/int128.h"

namespace isoclass {

// SplitMix64 (Steele, Lea and Flood 2014).
class Random {
 public:
  Random() : Random(0) {}
  explicit Random(uint64_t seed) : state_(Mix(seed + kGamma)) {}

  // An independent stream. Forking does not advance this one.
  Random Fork(uint64_t key) const { return Random(state_ ^ Mix(key + kGamma)); }

  uint64_t Bits() { return Mix(state_ += kGamma); }

  // On [0, 1).
  double Uniform() { return static_cast<double>(static_cast<int64_t>(Bits() >> 11)) * 0x1p-53; }

  // On [0, bound), with a bias below bound / 2^64.
  size_t Below(size_t bound) { return absl::Uint128High64(absl::uint128(Bits()) * bound); }

  // Standard normal, by Box and Muller's transform.
  double Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return radius * std::cos(2 * std::numbers::pi * Uniform());
  }

 private:
  static constexpr uint64_t kGamma = 0x9E3779B97F4A7C15;

  static constexpr uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  uint64_t state_;
};

}  // namespace isoclass
