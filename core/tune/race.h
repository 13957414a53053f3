// Successive halving (Jamieson and Talwalkar 2016) over splits: every candidate runs on a few, and
// the best third go on to more. Baselines and listed pipelines run on all.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/memory_meter.h"
#include "core/tune/candidates.h"
#include "core/tune/splits.h"
#include "core/tune/tuning.h"

namespace isoclass {

struct Standings {
  // Those that lasted longest come first, and among them the best; then the simplest.
  std::vector<Entry> entries;
  std::vector<Warning> warnings;
};

// Whatever the job's seconds, the baselines finish two splits.
absl::StatusOr<Standings> RunRace(const Problem& problem, const Validation& validation,
                                  std::span<const Candidate> candidates, MemoryMeter& memory,
                                  Monitor& monitor);

}  // namespace isoclass
