#include "core/job/memory_meter.h"

#include <algorithm>

#include "core/base/status.h"

namespace isoclass {

absl::Status MemoryMeter::Expect(double bytes, std::string_view purpose) {
  const std::scoped_lock lock(mutex_);
  return Cover(claimed_ + bytes, purpose);
}

absl::Status MemoryMeter::Claim(double bytes, std::string_view purpose) {
  const std::scoped_lock lock(mutex_);
  ISOCLASS_RETURN_IF_ERROR(Cover(claimed_ + bytes, purpose));
  claimed_ += bytes;
  return absl::OkStatus();
}

void MemoryMeter::Release(double bytes) {
  const std::scoped_lock lock(mutex_);
  claimed_ -= bytes;
}

absl::Status MemoryMeter::Cover(double total, std::string_view purpose) {
  if (total <= reserved_) return absl::OkStatus();
  const absl::Status status = reserve_(static_cast<size_t>(std::min(total, 0x1p62)));
  if (!status.ok()) return WithPlace(status, absl::StrCat("no room for ", purpose));
  reserved_ = total;
  return absl::OkStatus();
}

}  // namespace isoclass
