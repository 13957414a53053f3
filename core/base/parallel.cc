#include "core/base/parallel.h"

#include <algorithm>

#include "core/base/buffer.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/parallel_invoke.h"
#include "oneapi/tbb/task_arena.h"

namespace isoclass {

void ParallelBlocks(size_t count, size_t block_size, absl::FunctionRef<void(size_t, size_t)> body) {
  ParallelEach(DivideUp(count, block_size), [&](size_t block) {
    body(block * block_size, std::min(count, (block + 1) * block_size));
  });
}

void ParallelEach(size_t count, absl::FunctionRef<void(size_t)> body) {
  if (count == 1) {
    body(0);
  } else if (count > 1) {
    tbb::parallel_for(size_t{0}, count, body);
  }
}

void ParallelPair(absl::FunctionRef<void()> first, absl::FunctionRef<void()> second) {
  tbb::parallel_invoke(first, second);
}

size_t ThreadCount() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace isoclass
