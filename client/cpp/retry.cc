#include "client/cpp/retry.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>

#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

using Milliseconds = std::chrono::milliseconds;

// So that clients that failed together do not come back together.
Milliseconds WithJitter(Milliseconds delay) {
  std::random_device entropy;
  return delay +
         Milliseconds(std::uniform_int_distribution<int64_t>(0, delay.count() / 2)(entropy));
}

void Sleep(Milliseconds delay, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, delay, [] { return false; });
}

}  // namespace

absl::Status Retrying(const RetryPolicy& policy, Deadline deadline, const std::stop_token& stop,
                      absl::FunctionRef<absl::Status()> attempt) {
  Milliseconds backoff = policy.first_backoff;
  for (int attempts = 1;; ++attempts, backoff *= 2) {
    absl::Status status = attempt();
    const std::optional<Milliseconds> asked = RetryDelayOf(status);
    const bool busy = absl::IsResourceExhausted(status) && asked;
    if (attempts >= policy.attempts || (!busy && !absl::IsUnavailable(status))) return status;
    const Milliseconds delay = WithJitter(std::max(backoff, asked.value_or(backoff)));
    if (deadline && std::chrono::system_clock::now() + delay >= *deadline) return status;
    Sleep(delay, stop);
    if (stop.stop_requested()) return absl::CancelledError("the call was cancelled");
  }
}

}  // namespace isoclass
