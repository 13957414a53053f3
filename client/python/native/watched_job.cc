#include "client/python/native/watched_job.h"

#include <chrono>
#include <exception>
#include <future>
#include <mutex>
#include <stop_token>

#include "absl/base/no_destructor.h"
#include "core/base/heartbeat.h"
#include "nanobind/stl/string.h"
#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/task_arena.h"

namespace isoclass::python {

namespace nb = nanobind;

void RunWatched(int threads, nb::handle tick, absl::FunctionRef<void(Monitor&)> job, bool small) {
  constexpr std::chrono::milliseconds kInterval(100);
  // Or oneTBB would end its workers with each job's thread, and start them again for the next.
  static const absl::NoDestructor<tbb::task_scheduler_handle> kWorkers(tbb::attach{});
  std::mutex mutex;
  Progress latest{.stage = "starting"};
  std::stop_source stop;
  Monitor monitor(stop.get_token(), [&](const Progress& progress) {
    const std::scoped_lock lock(mutex);
    latest = progress;
  });
  const auto run = [&] {
    if (threads == 0 || threads >= tbb::this_task_arena::max_concurrency()) {
      job(monitor);
    } else {
      tbb::task_arena(threads).execute([&] { job(monitor); });
    }
  };
  std::exception_ptr interruption;
  const auto watch = [&] {
    if (interruption) return;
    try {
      const Progress now = [&] {
        const std::scoped_lock lock(mutex);
        return latest;
      }();
      const nb::gil_scoped_acquire held;
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      tick(now.stage, now.done, now.total);
    } catch (...) {
      interruption = std::current_exception();
      stop.request_stop();
    }
  };

  const nb::gil_scoped_release released;
  if (small) {
    const Heartbeat heartbeat(kInterval, watch);
    run();
  } else {
    std::future<void> done = std::async(std::launch::async, run);
    while (done.wait_for(kInterval) != std::future_status::ready) watch();
    if (!interruption) done.get();
  }
  if (interruption) std::rethrow_exception(interruption);
}

}  // namespace isoclass::python
