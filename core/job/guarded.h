// What every entry point of the core runs inside.
#pragma once

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/job/monitor.h"

namespace isoclass {

// Calls `body`, which returns a StatusOr. Cancellation ends its parallel loops, and that and a
// failed allocation become errors.
template <typename Body>
auto Guarded(const Monitor& monitor, const Body& body) {
  return CatchingBadAlloc([&] {
    decltype(body()) result;
    if (!RunStoppable(monitor.stop_token(), [&] { result = body(); })) {
      result = absl::CancelledError("the job was cancelled");
    }
    return result;
  });
}

}  // namespace isoclass
