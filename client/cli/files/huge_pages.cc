#include "client/cli/files/huge_pages.h"

#include <sys/mman.h>

#include "absl/base/no_destructor.h"
#include "arrow/status.h"

namespace isoclass {
namespace {

class AdvisingPool final : public arrow::ProxyMemoryPool {
 public:
  AdvisingPool() : ProxyMemoryPool(arrow::default_memory_pool()) {}

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    ARROW_RETURN_NOT_OK(ProxyMemoryPool::Allocate(size, alignment, out));
    Advise(*out, size);
    return arrow::Status::OK();
  }

  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                           uint8_t** memory) override {
    ARROW_RETURN_NOT_OK(ProxyMemoryPool::Reallocate(old_size, new_size, alignment, memory));
    Advise(*memory, new_size);
    return arrow::Status::OK();
  }

 private:
  // The pool cuts its buffers from long stretches, so those that come next gain too.
  static void Advise(uint8_t* memory, size_t size) {
    constexpr size_t kHugePage = size_t{2} << 20;
    if (size < kHugePage / 8) return;
    const size_t before = reinterpret_cast<uintptr_t>(memory) % kHugePage;
    madvise(memory - before, before + size + (8 * kHugePage), MADV_HUGEPAGE);
  }
};

}  // namespace

arrow::MemoryPool* HugePagePool() {
  static absl::NoDestructor<AdvisingPool> pool;
  return pool.get();
}

}  // namespace isoclass
