#include "core/neighbors/duplicates.h"

#include <algorithm>
#include <bit>
#include <string_view>

#include "absl/base/prefetch.h"
#include "absl/hash/hash.h"
#include "core/base/parallel.h"

namespace isoclass {
namespace {

template <typename T>
std::string_view BytesOf(const T* values, size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

}  // namespace

Duplicates FindDuplicates(const Points& points, std::span<const ClassId> labels) {
  const auto key = [&](size_t i) {
    return std::tuple(labels[i], BytesOf(points[i].numbers, points.number_width()),
                      BytesOf(points[i].codes, points.code_width()));
  };
  const size_t size = points.size();
  Buffer<uint32_t> hashes(size);
  ParallelBlocks(size, points.PointsPerTask(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) hashes[i] = static_cast<uint32_t>(absl::HashOf(key(i)));
  });

  // Open addressing by hand: with the hashes known, slots can be prefetched, and this loop is the
  // serial part of building a tree.
  constexpr size_t kPrefetchAhead = 16;
  Buffer<uint32_t> slots(std::bit_ceil(3 * size));
  std::ranges::fill(slots, Duplicates::kEnd);
  const size_t mask = slots.size() - 1;
  Duplicates found{.next = std::vector<uint32_t>(size)};
  RowMask is_first(size, 1);
  for (size_t i = size; i-- > 0;) {
    if (i >= kPrefetchAhead) absl::PrefetchToLocalCache(&slots[hashes[i - kPrefetchAhead] & mask]);
    size_t slot = hashes[i] & mask;
    for (; slots[slot] != Duplicates::kEnd; slot = (slot + 1) & mask) {
      if (hashes[slots[slot]] == hashes[i] && key(slots[slot]) == key(i)) {
        is_first[slots[slot]] = 0;
        break;
      }
    }
    found.next[i] = std::exchange(slots[slot], static_cast<uint32_t>(i));
  }
  found.distinct.reserve(size);
  for (size_t i = 0; i < size; ++i) {
    if (is_first[i] != 0) found.distinct.push_back(static_cast<uint32_t>(i));
  }
  return found;
}

}  // namespace isoclass
