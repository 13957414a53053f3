// Lets the thread that runs a job attend to something else now and then, without a second thread.
#pragma once

#include <chrono>

#include "absl/functional/function_ref.h"

namespace isoclass {

class Heartbeat {
 public:
  // Until it is destroyed, this thread calls `beat` at its first point of cancellation after each
  // `interval`. `beat` must not throw, and must outlive it.
  Heartbeat(std::chrono::milliseconds interval, absl::FunctionRef<void()> beat);
  ~Heartbeat();
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

  // For points of cancellation to call.
  static void BeatIfDue();

 private:
  std::chrono::milliseconds interval_;
  absl::FunctionRef<void()> beat_;
  std::chrono::steady_clock::time_point due_;
  Heartbeat* outer_;
};

}  // namespace isoclass
