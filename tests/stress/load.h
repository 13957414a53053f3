// Clients that load a server on loopback, and check every answer against the core's own.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "absl/time/time.h"

namespace isoclass::test {

using Figures = std::map<std::string, double>;

struct Load {
  std::string address;
  size_t clients = 1;
  absl::Time deadline;
};

// Each client repeats `smote` on one table of 20 columns. Counts calls, failures and wrong results,
// and gives percentiles of the seconds that a call takes.
Figures SteadyLoad(const Load& load, size_t rows);

// Each client sends tables of mixed sizes, and at times cancels, drops its connection or sends a
// malformed stream. Counts the outcomes, of which "wrong" and "unexpected" are faults.
Figures HostileLoad(const Load& load);

}  // namespace isoclass::test
