// How much memory the process may have, and keeping what it has near what its calls hold.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace isoclass {

// The lowest memory limit of this process's control group and its ancestors, in either version of
// cgroups. `root` is where /proc and /sys are found.
std::optional<size_t> CgroupMemoryLimit(const std::filesystem::path& root = "/");

// The control group's limit if it is below the machine's memory, or else half of that.
size_t DefaultMemoryLimit();

size_t ResidentBytes();

// Sets how much freed memory malloc keeps. Call it before any thread starts.
void TuneAllocator();

// malloc keeps freed blocks that lie between used ones, and the kernel counts them as resident.
class MemoryTrimmer {
 public:
  explicit MemoryTrimmer(size_t slack) : slack_(slack) {}

  // Hands such blocks back if the process is more than the slack larger than `reserved` explains.
  void Check(size_t reserved);

 private:
  const size_t slack_;
  // What stayed resident beyond the reservations, such as code, and which no trim can return.
  size_t unexplained_ = ResidentBytes();
};

}  // namespace isoclass
