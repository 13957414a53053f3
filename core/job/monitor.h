// Cancellation into a running job, and progress out of it.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/status/status.h"

namespace isoclass {

struct Progress {
  // For people, such as "enn (step 2 of 2)".
  std::string stage;
  // Of the current pass; a stage may make several. `total` is 0 while unknown.
  uint64_t done = 0;
  uint64_t total = 0;
};

// Thread-safe.
class Monitor {
 public:
  // Called from any thread, one call at a time, about ten times a second. It must not block.
  using Listener = std::function<void(const Progress&)>;

  explicit Monitor(std::stop_token stop = {}, Listener listener = nullptr)
      : stop_(std::move(stop)), listener_(std::move(listener)) {}

  const std::stop_token& stop_token() const { return stop_; }

  // Cheap enough for inner loops.
  bool cancelled() const { return stop_.stop_requested(); }
  absl::Status Check() const;

  void Set(Progress progress);
  void BeginPass(uint64_t total);
  void Advance(uint64_t amount);

 private:
  template <typename Change>
  void Update(const Change& change);

  std::stop_token stop_;
  Listener listener_;
  std::mutex mutex_;
  Progress progress_;
  std::chrono::steady_clock::time_point last_report_ = std::chrono::steady_clock::now();
};

}  // namespace isoclass
