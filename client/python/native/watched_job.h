// Runs a job of the core so that Python can watch it, and Ctrl-C can stop it.
#pragma once

#include "absl/functional/function_ref.h"
#include "client/python/native/conversions.h"
#include "core/job/monitor.h"
#include "nanobind/nanobind.h"

namespace isoclass::python {

// Call it with the GIL, which it releases. `job` runs on at most `threads` threads (0 for one a
// processor). Meanwhile this one calls `tick(stage, done, total)` ten times a second. An exception
// from `tick` or a signal handler cancels the job, and is then rethrown.
//
// A job on a `small` table runs on this thread, since starting another may cost more than the job.
// Its ticks then wait for its points of cancellation.
void RunWatched(int threads, nanobind::handle tick, absl::FunctionRef<void(Monitor&)> job,
                bool small = false);

// The same for a `job` that returns a StatusOr, whose error is thrown.
template <typename Job>
auto Watched(int threads, nanobind::handle tick, const Job& job, bool small = false) {
  std::invoke_result_t<Job, Monitor&> result;
  RunWatched(threads, tick, [&](Monitor& monitor) { result = job(monitor); }, small);
  return ValueOrThrow(std::move(result));
}

}  // namespace isoclass::python
