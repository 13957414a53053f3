#include "server/thread_pool.h"

#include "oneapi/tbb/info.h"

namespace isoclass {

// oneTBB keeps one place for a calling thread. gRPC's threads never join in, so workers fill all.
ThreadPool::ThreadPool(size_t threads)
    : threads_(threads > 0 ? threads : tbb::info::default_concurrency()),
      limit_(tbb::global_control::max_allowed_parallelism, threads_ + 1),
      arena_(static_cast<int>(threads_), /*reserved_slots=*/0) {}

}  // namespace isoclass
