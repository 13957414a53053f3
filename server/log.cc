#include "server/log.h"

#include <unistd.h>

#include <condition_variable>
#include <thread>

#include <mutex>
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace isoclass {

struct Log::State {
  void Drain(int descriptor) {
    for (bool last = false; !last;) {
      std::string text;
      {
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return closed || !pending.empty(); });
        text = pending;
        last = closed;
      }
      for (std::string_view rest = text; !rest.empty();) {
        const ssize_t written = write(descriptor, rest.data(), rest.size());
        if (written < 0) break;
        rest.remove_prefix(written);
      }
      {
        const std::scoped_lock lock(mutex);
        pending.erase(0, text.size());
        changed.notify_all();
      }
      // Lets lines gather, so that a busy server does not wake this thread for each.
      absl::SleepFor(absl::Milliseconds(10));
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::string pending;
  size_t dropped = 0;
  bool closed = false;
};

Log::Log(int descriptor) : state_(std::make_shared<State>()) {
  std::thread([state = state_, descriptor] { state->Drain(descriptor); }).detach();
}

Log::~Log() {
  const std::scoped_lock lock(state_->mutex);
  state_->closed = true;
  state_->changed.notify_all();
}

void Log::Write(std::string_view line) {
  constexpr size_t kMaxPending = size_t{1} << 20;
  const std::scoped_lock lock(state_->mutex);
  if (state_->pending.size() > kMaxPending) {
    ++state_->dropped;
  } else {
    absl::StrAppend(&state_->pending, line, "\n");
    state_->changed.notify_all();
  }
}

size_t Log::dropped_lines() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->dropped;
}

void Log::Flush(absl::Duration patience) const {
  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, absl::ToChronoMilliseconds(patience),
                           [&] { return state_->pending.empty(); });
}

}  // namespace isoclass
