// The seconds that a search may take, shared out among its parts.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <thread>

namespace isoclass {

class TimeBudget {
 public:
  // Counts from now. Without `seconds`, it never runs out.
  TimeBudget(std::optional<double> seconds, const std::stop_token& cancellation);

  // Stops when the time is up, and on cancellation.
  std::stop_token stop_token() const { return stop_.get_token(); }

  // A budget of this share of the time that is left.
  TimeBudget Part(double share) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Clock::time_point> end_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> on_cancellation_;
  std::jthread alarm_;
};

}  // namespace isoclass
