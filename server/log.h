// Lines for standard error, written on a thread of their own so that a slow reader holds up no
// call.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "absl/time/time.h"

namespace isoclass {

// Thread-safe.
class Log {
 public:
  explicit Log(int descriptor);
  ~Log();

  // Drops the line if the reader is a megabyte behind.
  void Write(std::string_view line);
  size_t dropped_lines() const;

  // Waits until all is written, or for `patience`.
  void Flush(absl::Duration patience) const;

 private:
  // Shared with the thread, which a full pipe may keep for ever.
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace isoclass
