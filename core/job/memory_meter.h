// Adds up what the parts of a job hold, and keeps the job's reservation at least as large.
#pragma once

#include <mutex>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "core/job/limits.h"

namespace isoclass {

// Thread-safe. Sizes are doubles, so that no product of a user's numbers overflows. An error names
// `purpose`, which follows "for ".
class MemoryMeter {
 public:
  explicit MemoryMeter(Reserve reserve) : reserve_(std::move(reserve)) {}

  // Reserves ahead, so that later claims of this many more bytes cannot fail.
  absl::Status Expect(double bytes, std::string_view purpose);

  absl::Status Claim(double bytes, std::string_view purpose);
  void Release(double bytes);

 private:
  absl::Status Cover(double total, std::string_view purpose);

  const Reserve reserve_;
  std::mutex mutex_;
  double claimed_ = 0;
  double reserved_ = 0;
};

}  // namespace isoclass
