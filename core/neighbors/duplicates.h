// Finds identical points, which are most of some real tables, so that each is measured once.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/neighbors/metric.h"

namespace isoclass {

struct Duplicates {
  static constexpr uint32_t kEnd = std::numeric_limits<uint32_t>::max();

  // The first of each set of identical points, in ascending order.
  std::vector<uint32_t> distinct;
  // For each point, the next one identical to it, or kEnd.
  std::vector<uint32_t> next;
};

// Points of different classes never count as identical.
Duplicates FindDuplicates(const Points& points, std::span<const ClassId> labels);

}  // namespace isoclass
