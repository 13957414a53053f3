// The streaming calls that have started and are not done.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>

#include <mutex>
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/time/time.h"

namespace isoclass {

class TimedCall {
 public:
  virtual ~TimedCall() = default;

  // Ends the call if it is past any of its time limits. gRPC has deadlines only for whole calls,
  // and only if the client sets them.
  virtual void CheckTime(absl::Time now) = 0;
};

// Thread-safe.
class OpenCalls {
 public:
  explicit OpenCalls(size_t most) : most_(most) {}

  // Keeps `call` alive until it is removed. The error, if there are too many, is the call's to end
  // with: it is kept all the same.
  absl::Status Add(const std::shared_ptr<TimedCall>& call);
  void Remove(const TimedCall* call);

  void CheckTimes();

  // Returns false if some are still open at `deadline`.
  bool AwaitNone(absl::Time deadline);

 private:
  const size_t most_;
  std::mutex mutex_;
  std::condition_variable emptied_;
  absl::flat_hash_map<const TimedCall*, std::shared_ptr<TimedCall>> calls_;
};

}  // namespace isoclass
