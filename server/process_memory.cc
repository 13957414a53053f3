#include "server/process_memory.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/base/parallel.h"
#include "core/base/system.h"

namespace isoclass {

std::optional<size_t> CgroupMemoryLimit(const std::filesystem::path& root) {
  std::optional<size_t> lowest;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // "0::/path" in version 2, and "4:memory:/path" in version 1.
    const std::vector<std::string> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() != 3 || (!parts[1].empty() && parts[1] != "memory")) continue;
    const char* file = parts[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    // A container may see its own group as the top of the mount, whatever its path says.
    std::filesystem::path folder = root / "sys/fs/cgroup";
    for (const auto& name : parts[1] / std::filesystem::path("." + parts[2])) {
      folder /= name;
      if (size_t limit = 0; std::ifstream(folder / file) >> limit) {
        lowest = std::min(limit, lowest.value_or(limit));
      }
    }
  }
  return lowest;
}

size_t DefaultMemoryLimit() {
  const std::optional<size_t> limit = CgroupMemoryLimit();
  return limit && *limit < PhysicalMemoryBytes() ? *limit : PhysicalMemoryBytes() / 2;
}

size_t ResidentBytes() {
  size_t mapped = 0;
  size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

void TuneAllocator() {
  // Left alone, glibc keeps each thread's freed tables, so the peak grows from call to call, yet
  // returns the memory of a message only to fault it in again for the next.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  // Each arena may keep that much, and by default there are eight for each processor of the node.
  mallopt(M_ARENA_MAX, static_cast<int>(std::max<size_t>(4, ThreadCount())));
}

void MemoryTrimmer::Check(size_t reserved) {
  const auto measure = [&] { return std::max(ResidentBytes(), reserved) - reserved; };
  const size_t now = measure();
  if (now > unexplained_ + slack_) {
    malloc_trim(0);
    unexplained_ = measure();
  } else if (reserved == 0) {
    unexplained_ = std::min(unexplained_, now);
  }
}

}  // namespace isoclass
