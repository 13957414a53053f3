// The memory of one part of a job, which is all given back when that part ends.
#pragma once

#include <string_view>

#include "core/base/status.h"
#include "core/job/memory_meter.h"

namespace isoclass {

class MemoryShare {
 public:
  // `whole` and `purpose` must outlive this.
  MemoryShare(MemoryMeter& whole, std::string_view purpose)
      : whole_(whole), meter_([this, purpose](size_t bytes) -> absl::Status {
          const double more = static_cast<double>(bytes) - held_;
          ISOCLASS_RETURN_IF_ERROR(whole_.Claim(more, purpose));
          held_ += more;
          return absl::OkStatus();
        }) {}
  MemoryShare(const MemoryShare&) = delete;
  MemoryShare& operator=(const MemoryShare&) = delete;
  ~MemoryShare() { whole_.Release(held_); }

  MemoryMeter& meter() { return meter_; }

 private:
  MemoryMeter& whole_;
  double held_ = 0;
  MemoryMeter meter_;
};

}  // namespace isoclass
