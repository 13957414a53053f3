// Seeded mutation fuzzers. An input that gives a new kind of error is kept and mutated further. A
// fault ends the process, so build them with sanitizers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "absl/time/time.h"

namespace isoclass::test {

struct FuzzBounds {
  uint64_t seed = 0;
  size_t inputs = std::numeric_limits<size_t>::max();
  absl::Time deadline = absl::InfiniteFuture();
};

struct FuzzTotals {
  size_t inputs = 0;
  size_t accepted = 0;
  size_t kinds_of_error = 0;
};

// Decodes spoilt uploads. Those that pass are resampled, and their replies encoded.
FuzzTotals FuzzStreams(const FuzzBounds& bounds);

// Parses and plans spoilt steps. Those that pass must mean the same after a trip over the wire.
FuzzTotals FuzzSteps(const FuzzBounds& bounds);

}  // namespace isoclass::test
