#include "server/lanes.h"

#include <algorithm>

#include "oneapi/tbb/info.h"
#include "oneapi/tbb/task_arena.h"

namespace isoclass {

Lane::Lane(size_t tasks_at_once, size_t threads) {
  for (size_t i = 0; i < tasks_at_once; ++i) {
    runners_.emplace_back([this, threads](const std::stop_token& stop) { Work(stop, threads); });
  }
}

void Lane::Submit(std::function<void()> task, bool tiny) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back({std::move(task), tiny});
  }
  submitted_.notify_one();
}

void Lane::Work(const std::stop_token& stop, size_t threads) {
  tbb::task_arena alone(1);
  tbb::task_arena shared(static_cast<int>(threads));
  for (;;) {
    std::unique_lock lock(mutex_);
    if (!submitted_.wait(lock, stop, [&] { return !tasks_.empty(); })) return;
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    (task.tiny ? alone : shared).execute(task.run);
  }
}

Lanes::Lanes(size_t wanted_threads)
    : threads(wanted_threads > 0 ? wanted_threads : tbb::info::default_concurrency()),
      workers(tbb::global_control::max_allowed_parallelism, threads),
      quick(std::max<size_t>(threads, 4), threads),
      slow(std::max<size_t>(threads, 2), threads) {}

}  // namespace isoclass
