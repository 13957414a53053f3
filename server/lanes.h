// The threads on which all computing runs.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "oneapi/tbb/global_control.h"

namespace isoclass {

// Runs tasks in order, a fixed number at a time. Each has a oneTBB arena to itself, so a task that
// waits for its own loop never picks up a piece of another's, which could keep it for minutes.
class Lane {
 public:
  // A task's loops use up to `threads`: its own, and whichever of oneTBB's workers are free.
  Lane(size_t tasks_at_once, size_t threads);

  // A `tiny` task keeps to one thread, as waking a worker would cost more than it saves.
  void Submit(std::function<void()> task, bool tiny);

 private:
  struct Task {
    std::function<void()> run;
    bool tiny;
  };

  void Work(const std::stop_token& stop, size_t threads);

  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<Task> tasks_;
  std::vector<std::jthread> runners_;
};

// Short tasks have a lane of their own, so that they never wait behind a long job.
struct Lanes {
  // 0 means one thread for each processor that the process may use, within its CPU quota.
  explicit Lanes(size_t wanted_threads);

  const size_t threads;
  const tbb::global_control workers;
  Lane quick;
  Lane slow;
};

}  // namespace isoclass
