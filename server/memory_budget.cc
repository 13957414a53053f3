#include "server/memory_budget.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/base/status.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

size_t CapacityOf(size_t memory_limit) {
  const size_t set_aside = (memory_limit / 4) + (32 * kMiB);
  return memory_limit - std::min(set_aside, memory_limit / 2);
}

}  // namespace

absl::Status ServerBusy(std::string_view why) {
  return BusyError(absl::StrCat("the server is busy: ", why), std::chrono::seconds(1));
}

MemoryBudget::MemoryBudget(size_t memory_limit, size_t queue_size)
    : memory_limit_(memory_limit),
      capacity_(CapacityOf(memory_limit)),
      only_for_small_(std::min(capacity_ / 8, 256 * kMiB)),
      small_bytes_(std::min(only_for_small_, 32 * kMiB)),
      queue_size_(queue_size) {}

MemoryBudget::Usage MemoryBudget::usage() const {
  const std::scoped_lock lock(mutex_);
  return {held_by_small_ + held_by_large_, small_queue_.size() + large_queue_.size()};
}

absl::StatusOr<bool> MemoryBudget::Admit(Share& share, const Request& request,
                                         std::function<void()> on_granted) {
  ISOCLASS_RETURN_IF_ERROR(CheckEverFits(request.least));
  const std::scoped_lock lock(mutex_);
  share.wanted_ = std::clamp(request.likely, request.least, largest());
  if (request.open_ended || !IsSmall(share.wanted_))
    share.wanted_ = std::max(share.wanted_, floor_);
  std::deque<Share*>& queue = IsSmall(share.wanted_) ? small_queue_ : large_queue_;
  if (queue.empty() && MayEnter(share)) {
    Set(share, share.wanted_);
    return true;
  }
  if (!IsSmall(share.wanted_) && queue.size() >= queue_size_) {
    return ServerBusy(absl::StrCat(queue.size(), " calls are waiting for memory"));
  }
  share.on_granted_ = std::move(on_granted);
  queue.push_back(&share);
  return false;
}

absl::Status MemoryBudget::Resize(Share& share, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  return ResizeLocked(share, bytes);
}

absl::Status MemoryBudget::Grow(Share& share, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  return bytes <= share.bytes_ ? absl::OkStatus() : ResizeLocked(share, bytes);
}

void MemoryBudget::Release(Share& share, bool succeeded) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(share.on_granted_, nullptr)) {
    std::erase(IsSmall(share.wanted_) ? small_queue_ : large_queue_, &share);
  }
  if (succeeded && !IsSmall(share.bytes_)) floor_ /= 2;
  Set(share, 0);
  // With no call left there is nothing to collide with.
  if (held_by_small_ + held_by_large_ == 0 && large_queue_.empty()) floor_ = 0;
  GrantWaiting();
}

absl::Status MemoryBudget::CheckEverFits(size_t bytes) const {
  if (bytes <= largest()) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the call needs ", bytes, " bytes, and can never have more than ", largest(),
                   " here, where the memory limit is ", memory_limit_));
}

absl::Status MemoryBudget::ResizeLocked(Share& share, size_t bytes) {
  ISOCLASS_RETURN_IF_ERROR(CheckEverFits(bytes));
  if (bytes > share.bytes_ && !HasRoom(share, bytes)) {
    floor_ = std::max(floor_, bytes);
    return ServerBusy(absl::StrCat("the call needs ", bytes, " bytes, and others hold ",
                                   held_by_small_ + held_by_large_ - share.bytes_, " of ",
                                   capacity_));
  }
  Set(share, bytes);
  GrantWaiting();
  return absl::OkStatus();
}

bool MemoryBudget::HasRoom(const Share& share, size_t bytes) const {
  const size_t other_large = held_by_large_ - (IsSmall(share.bytes_) ? 0 : share.bytes_);
  return held_by_small_ + held_by_large_ - share.bytes_ + bytes <= capacity_ &&
         (IsSmall(bytes) || other_large + bytes <= largest());
}

bool MemoryBudget::MayEnter(const Share& share) const {
  const bool would_overtake = IsSmall(share.wanted_) && !large_queue_.empty() &&
                              held_by_small_ + share.wanted_ > only_for_small_;
  return !would_overtake && HasRoom(share, share.wanted_);
}

void MemoryBudget::Set(Share& share, size_t bytes) {
  (IsSmall(share.bytes_) ? held_by_small_ : held_by_large_) -= share.bytes_;
  (IsSmall(bytes) ? held_by_small_ : held_by_large_) += bytes;
  share.bytes_ = bytes;
}

void MemoryBudget::GrantWaiting() {
  for (std::deque<Share*>* queue : {&large_queue_, &small_queue_}) {
    while (!queue->empty() && MayEnter(*queue->front())) {
      Share& share = *queue->front();
      queue->pop_front();
      Set(share, share.wanted_);
      std::exchange(share.on_granted_, nullptr)();
    }
  }
}

}  // namespace isoclass
