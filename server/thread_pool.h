// The threads on which all computing runs.
#pragma once

#include <cstddef>
#include <functional>

#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/task_arena.h"

namespace isoclass {

class ThreadPool {
 public:
  // 0 means one thread for each processor that the process may use.
  explicit ThreadPool(size_t threads);

  // Runs `task` soon. Its parallel loops share the pool with every other task's.
  void Submit(std::function<void()> task) { arena_.enqueue(std::move(task)); }

  size_t threads() const { return threads_; }

 private:
  size_t threads_;
  tbb::global_control limit_;
  tbb::task_arena arena_;
};

}  // namespace isoclass
