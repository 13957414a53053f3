#include "core/base/buffer.h"

#include <sys/mman.h>

#include <new>

namespace isoclass {

void* AllocateAligned(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = size_t{2} << 20;
  // The last huge page is taken too if that wastes little.
  const size_t whole_pages = RoundUp(bytes, kHugePage);
  if (whole_pages - bytes < bytes / 8) bytes = whole_pages;
  const bool huge = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, bytes + 1) != 0) {
    throw std::bad_alloc();
  }
#ifdef MADV_HUGEPAGE
  // Faulting small pages in costs several times more than filling them.
  if (huge) madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace isoclass
