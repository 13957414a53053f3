#include "core/base/heartbeat.h"

#include <utility>

namespace isoclass {
namespace {

Heartbeat*& ThisThreads() {
  thread_local Heartbeat* heartbeat = nullptr;
  return heartbeat;
}

}  // namespace

Heartbeat::Heartbeat(std::chrono::milliseconds interval, absl::FunctionRef<void()> beat)
    : interval_(interval),
      beat_(beat),
      due_(std::chrono::steady_clock::now() + interval),
      outer_(std::exchange(ThisThreads(), this)) {}

Heartbeat::~Heartbeat() { ThisThreads() = outer_; }

void Heartbeat::BeatIfDue() {
  Heartbeat* heartbeat = ThisThreads();
  if (heartbeat == nullptr || std::chrono::steady_clock::now() < heartbeat->due_) return;
  // Not again from inside the beat, which may run a job of its own.
  heartbeat->due_ = std::chrono::steady_clock::time_point::max();
  heartbeat->beat_();
  heartbeat->due_ = std::chrono::steady_clock::now() + heartbeat->interval_;
}

}  // namespace isoclass
