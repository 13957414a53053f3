// Linked into the server's tests under ThreadSanitizer, which cannot see how uninstrumented
// libraries pass data between threads, and would report each hand-over as a race.

#include <dlfcn.h>

#include "absl/synchronization/mutex.h"
#include "oneapi/tbb/global_control.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);
// NOLINTEND(bugprone-reserved-identifier)

namespace {

// Each job keeps to its lane's thread. Jobs, reactions and timers still run side by side.
const tbb::global_control kNoWorkers(tbb::global_control::max_allowed_parallelism, 1);

using MutexFunction = void (*)(absl::Mutex*);

// The library's own version of the function that calls this.
[[gnu::noinline]] MutexFunction Replaced() {
  Dl_info caller;
  dladdr(__builtin_return_address(0), &caller);
  return reinterpret_cast<MutexFunction>(dlsym(RTLD_NEXT, caller.dli_sname));
}

}  // namespace

// gRPC hands work from thread to thread under these.
[[gnu::visibility("default")]] void absl::Mutex::lock() {
  static const MutexFunction kLock = Replaced();
  kLock(this);
  __tsan_acquire(this);
}

[[gnu::visibility("default")]] void absl::Mutex::unlock() {
  static const MutexFunction kUnlock = Replaced();
  __tsan_release(this);
  kUnlock(this);
}
