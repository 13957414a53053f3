// What a job may use. A server lowers these to share a machine among many calls.
#pragma once

#include <cstddef>
#include <functional>

#include "absl/status/status.h"
#include "core/table/classes.h"

namespace isoclass {

// Grants a job that many bytes in all, or says why not. It must not wait.
using Reserve = std::function<absl::Status(size_t bytes)>;

// Grants whatever is within the machine's memory.
absl::Status FitsThisMachine(size_t bytes);

struct Limits {
  // At most the defaults.
  size_t classes = kMaxClasses;
  size_t output_rows = kMaxRows;
  // Asked for the working memory, beside the input: first for the worst case that the sizes of the
  // classes imply, and again only if a step needs more than that.
  Reserve reserve = FitsThisMachine;
};

}  // namespace isoclass
