// What tune tries.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/pipeline/plan.h"
#include "core/samplers/known_neighbors.h"
#include "core/tune/problem.h"

namespace isoclass {

struct Candidate {
  bool is_baseline() const { return steps == kNoSteps; }

  std::string steps;
  Plan plan;
  bool class_weights = false;
};

// The two baselines, and then the job's pipelines or else those of a search.
absl::StatusOr<std::vector<Candidate>> CandidatesFor(const Problem& problem);

// Every pipeline that a search may try, for a minority of this ratio to the majority. Any start of
// the list is a fair sample of it: the usual methods come first, and variants later.
std::vector<std::string> SearchSpace(double ratio);

// Deepens `depth` to the lists that the first step of `plan` would search for.
void CoverNeighbors(const Plan& plan, KnownNeighbors::Depth& depth);

}  // namespace isoclass
