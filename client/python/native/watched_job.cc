#include "client/python/native/watched_job.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <stop_token>

#include "nanobind/stl/string.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/task_arena.h"

namespace isoclass::python {

namespace nb = nanobind;

void RunWatched(int threads, nb::handle tick, absl::FunctionRef<void(Monitor&)> job) {
  std::mutex mutex;
  Progress latest{.stage = "starting"};
  std::stop_source stop;
  Monitor monitor(stop.get_token(), [&](const Progress& progress) {
    const std::scoped_lock lock(mutex);
    latest = progress;
  });

  // Declared first, so that the wait in the future's destructor happens without the GIL.
  const nb::gil_scoped_release released;
  std::future<void> done = std::async(std::launch::async, [&] {
    const int processors = tbb::info::default_concurrency();
    tbb::task_arena(threads > 0 ? std::min(threads, processors) : processors).execute([&] {
      job(monitor);
    });
  });
  try {
    while (done.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      const Progress now = [&] {
        const std::scoped_lock lock(mutex);
        return latest;
      }();
      const nb::gil_scoped_acquire held;
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      tick(now.stage, now.done, now.total);
    }
  } catch (...) {
    stop.request_stop();
    throw;
  }
  done.get();
}

}  // namespace isoclass::python
