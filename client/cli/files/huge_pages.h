// Memory for the cells of a CSV file.
#pragma once

#include "arrow/memory_pool.h"

namespace isoclass {

// Arrow's own pool, but on huge pages around all but small buffers. In a process that reads one
// file, faulting small pages in is a fifth of the time.
arrow::MemoryPool* HugePagePool();

}  // namespace isoclass
