// A sort that runs in parallel, and that RunStoppable can end early.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "core/base/parallel.h"

namespace isoclass {

// The order of equal items does not depend on the number of threads.
template <typename T, typename Less>
void ParallelSort(std::span<T> items, const Less& less) {
  constexpr size_t kItemsPerTask = 1 << 18;
  if (items.size() <= kItemsPerTask) {
    std::sort(items.begin(), items.end(), less);
    return;
  }
  const size_t half = items.size() / 2;
  std::nth_element(items.begin(), items.subspan(half).begin(), items.end(), less);
  ParallelPair([&] { ParallelSort(items.first(half), less); },
               [&] { ParallelSort(items.subspan(half), less); });
}

}  // namespace isoclass
