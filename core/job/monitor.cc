#include "core/job/monitor.h"

#include "core/base/heartbeat.h"

namespace isoclass {

absl::Status Monitor::Check() const {
  Heartbeat::BeatIfDue();
  return cancelled() ? absl::CancelledError("the job was cancelled") : absl::OkStatus();
}

template <typename Change>
void Monitor::Update(const Change& change) {
  constexpr std::chrono::milliseconds kInterval(90);
  if (!listener_) return;
  const std::scoped_lock lock(mutex_);
  change();
  const auto now = std::chrono::steady_clock::now();
  if (now - last_report_ < kInterval) return;
  last_report_ = now;
  listener_(progress_);
}

void Monitor::Set(Progress progress) {
  Update([&] { progress_ = std::move(progress); });
}

void Monitor::BeginPass(uint64_t total) {
  Update([&] {
    progress_.done = 0;
    progress_.total = total;
  });
}

void Monitor::Advance(uint64_t amount) {
  Update([&] { progress_.done += amount; });
}

}  // namespace isoclass
