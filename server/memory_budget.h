// Shares the server's memory among calls.
//
// A call waits only while it holds nothing, and is refused rather than kept waiting once it holds
// some, so calls cannot deadlock. Part of the budget is only for small calls, and they take no more
// than that part while a large one waits, so neither kind starves the other.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>

#include <mutex>
#include "absl/status/statusor.h"

namespace isoclass {

// Thread-safe. Errors are "busy" where a later attempt may succeed, and else RESOURCE_EXHAUSTED.
class MemoryBudget {
 public:
  // One call's part. It must be released before it is destroyed.
  class Share {
   private:
    friend MemoryBudget;
    size_t bytes_ = 0;
    size_t wanted_ = 0;
    std::function<void()> on_granted_;
  };

  struct Request {
    // What the call is sure to need.
    size_t least = 0;
    // What it will probably need.
    size_t likely = 0;
    // True if it may turn out to be of any size.
    bool open_ended = false;
  };

  struct Usage {
    size_t reserved = 0;
    size_t waiting = 0;
  };

  // `memory_limit` is for the whole process, of which calls get what is left once the program and
  // gRPC's buffers have theirs. At most `queue_size` large calls wait.
  MemoryBudget(size_t memory_limit, size_t queue_size);

  size_t capacity() const { return capacity_; }
  // The most that one call can get.
  size_t largest() const { return capacity_ - only_for_small_; }
  Usage usage() const;

  // Returns true if the empty `share` has its memory now. Otherwise it waits its turn, and then
  // `on_granted` is called, under the budget's lock: it must only pass the news on.
  absl::StatusOr<bool> Admit(Share& share, const Request& request,
                             std::function<void()> on_granted);

  // Sets an admitted share to `bytes`, at once or not at all.
  absl::Status Resize(Share& share, size_t bytes);
  // The same, but never shrinks it.
  absl::Status Grow(Share& share, size_t bytes);

  // Also leaves the queue. `succeeded` says whether the call did.
  void Release(Share& share, bool succeeded);

 private:
  bool IsSmall(size_t bytes) const { return bytes <= small_bytes_; }
  absl::Status CheckEverFits(size_t bytes) const;
  // These need the lock.
  absl::Status ResizeLocked(Share& share, size_t bytes);
  bool HasRoom(const Share& share, size_t bytes) const;
  bool MayEnter(const Share& share) const;
  void Set(Share& share, size_t bytes);
  void GrantWaiting();

  const size_t memory_limit_;
  const size_t capacity_;
  const size_t only_for_small_;
  const size_t small_bytes_;
  const size_t queue_size_;

  mutable std::mutex mutex_;
  size_t held_by_small_ = 0;
  size_t held_by_large_ = 0;
  std::deque<Share*> small_queue_;
  std::deque<Share*> large_queue_;
  // The least that a new large or open-ended call reserves. Each refusal to grow raises it, or
  // calls that all outgrow their guess could take turns at being refused for ever.
  size_t floor_ = 0;
};

// For a call that the server has no room for now.
absl::Status ServerBusy(std::string_view why);

}  // namespace isoclass
