// Facts about the machine.
#pragma once

#include <unistd.h>

#include <cstddef>

namespace isoclass {

inline size_t PhysicalMemoryBytes() {
  static const size_t kBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return kBytes;
}

}  // namespace isoclass
