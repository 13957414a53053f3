#include "core/base/parallel.h"

#include <algorithm>
#include <exception>

#include "core/base/buffer.h"
#include "core/base/heartbeat.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/parallel_invoke.h"
#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"

namespace isoclass {
namespace {

struct Stopped : std::exception {};

// oneTBB skips the rest of a cancelled loop, so what follows it must not run.
void UnwindIfStopped() {
  Heartbeat::BeatIfDue();
  if (tbb::is_current_task_group_canceling()) throw Stopped();
}

}  // namespace

void ParallelBlocks(size_t count, size_t block_size, absl::FunctionRef<void(size_t, size_t)> body) {
  ParallelEach(DivideUp(count, block_size), [&](size_t block) {
    body(block * block_size, std::min(count, (block + 1) * block_size));
  });
}

void ParallelEach(size_t count, absl::FunctionRef<void(size_t)> body) {
  if (count == 1) {
    body(0);
  } else if (count > 1) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count), [&](tbb::blocked_range<size_t> range) {
      for (size_t i = range.begin(); i < range.end(); ++i) {
        Heartbeat::BeatIfDue();
        if (tbb::is_current_task_group_canceling()) return;
        body(i);
      }
    });
  }
  UnwindIfStopped();
}

void ParallelPair(absl::FunctionRef<void()> first, absl::FunctionRef<void()> second) {
  tbb::parallel_invoke(first, second);
  UnwindIfStopped();
}

bool RunStoppable(const std::stop_token& stop, absl::FunctionRef<void()> body) {
  bool finished = false;
  tbb::task_group group;
  group.run_and_wait([&] {
    const std::stop_callback cancel(stop, [&] { group.cancel(); });
    try {
      body();
      finished = true;
    } catch (const Stopped&) {
      finished = false;
    }
  });
  return finished;
}

size_t ThreadCount() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace isoclass
