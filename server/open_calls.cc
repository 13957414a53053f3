#include "server/open_calls.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/memory_budget.h"

namespace isoclass {

absl::Status OpenCalls::Add(const std::shared_ptr<TimedCall>& call) {
  const std::scoped_lock lock(mutex_);
  calls_.emplace(call.get(), call);
  if (calls_.size() <= most_) return absl::OkStatus();
  return ServerBusy(absl::StrCat("it takes ", most_, " calls at a time"));
}

void OpenCalls::Remove(const TimedCall* call) {
  const std::scoped_lock lock(mutex_);
  calls_.erase(call);
  if (calls_.empty()) emptied_.notify_all();
}

void OpenCalls::CheckTimes() {
  std::vector<std::shared_ptr<TimedCall>> calls;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, call] : calls_) calls.push_back(call);
  }
  const absl::Time now = absl::Now();
  for (const std::shared_ptr<TimedCall>& call : calls) call->CheckTime(now);
}

bool OpenCalls::AwaitNone(absl::Time deadline) {
  std::unique_lock lock(mutex_);
  return emptied_.wait_until(lock, absl::ToChronoTime(deadline), [&] { return calls_.empty(); });
}

}  // namespace isoclass
