// The entry point for ensembles: lists of a table's rows, each of them balanced.
#pragma once

#include "absl/status/statusor.h"
#include "core/job/limits.h"
#include "core/job/monitor.h"
#include "core/pipeline/job.h"
#include "core/samplers/ensemble/subset_method.h"

namespace isoclass {

// A job of one step, such as "easy_ensemble(n_subsets=20)", checked against the subset methods.
struct SubsetPlan {
  // Needs no table, so a bad job can be refused before any data moves.
  static absl::StatusOr<SubsetPlan> Of(const Job& job);

  const SubsetMethod* method;
  Strategy strategy;
  Arguments arguments;
};

// The same table and job give the same result at any thread count.
absl::StatusOr<Subsets> DrawSubsets(const Table& table, const Job& job, Monitor& monitor,
                                    const Limits& limits = {});

}  // namespace isoclass
