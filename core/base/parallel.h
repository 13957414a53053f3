// Fork-join parallelism on the calling thread's oneTBB arena.
#pragma once

#include <cstddef>
#include <stop_token>

#include "absl/functional/function_ref.h"

namespace isoclass {

// Calls `body(begin, end)` for each block of `block_size` indices in [0, count). The blocks do
// not depend on the number of threads, so per-block results combine repeatably.
void ParallelBlocks(size_t count, size_t block_size, absl::FunctionRef<void(size_t, size_t)> body);

// Calls `body(i)` for each i in [0, count).
void ParallelEach(size_t count, absl::FunctionRef<void(size_t)> body);

void ParallelPair(absl::FunctionRef<void()> first, absl::FunctionRef<void()> second);

// Calls `body`. Once `stop` is requested, each of the loops above that runs inside it ends after
// its current block and unwinds `body`, so no loop has to poll. Returns false if one did.
bool RunStoppable(const std::stop_token& stop, absl::FunctionRef<void()> body);

size_t ThreadCount();

}  // namespace isoclass
