#include "core/tune/time_budget.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace isoclass {

TimeBudget::TimeBudget(std::optional<double> seconds, const std::stop_token& cancellation)
    : on_cancellation_(cancellation, [this] { stop_.request_stop(); }) {
  if (!seconds) return;
  // The clock counts nanoseconds in 64 bits.
  const std::chrono::duration<double> allowed(std::min(*seconds, 1e9));
  end_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(allowed);
  alarm_ = std::jthread([this](const std::stop_token& dismissed) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, dismissed, *end_, [] { return false; });
    stop_.request_stop();
  });
}

TimeBudget TimeBudget::Part(double share) const {
  if (!end_) return {std::nullopt, stop_token()};
  return {share * std::chrono::duration<double>(*end_ - Clock::now()).count(), stop_token()};
}

}  // namespace isoclass
