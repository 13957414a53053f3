// Counter-based random numbers. A stream is a pure function of the keys it was forked with, so any
// row can be made on any thread or machine, in any order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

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

  // Standard normal.
  double Normal();

  // Unlike std::shuffle, the same with every standard library.
  template <typename T>
  void Shuffle(std::span<T> items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

  // As the standard library's distributions and algorithms expect.
  using result_type = uint64_t;
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return ~uint64_t{0}; }
  uint64_t operator()() { return Bits(); }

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
