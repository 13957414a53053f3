#include "core/job/limits.h"

#include "absl/strings/str_cat.h"
#include "core/base/system.h"

namespace isoclass {

absl::Status FitsThisMachine(size_t bytes) {
  if (bytes <= PhysicalMemoryBytes()) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("it needs ", bytes, " bytes; this machine has ", PhysicalMemoryBytes()));
}

}  // namespace isoclass
