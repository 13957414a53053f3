// One step of a job on a table that is spread over machines. samplers/division.h has the ways.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/pipeline/chain.h"
#include "core/pipeline/part.h"

namespace isoclass {

// What the holder of the table has to do for a step.
struct StepPlan {
  // As in a report.
  std::vector<std::string> classes;
  // Of all the job's steps.
  std::vector<std::string> methods;
  Way way = Way::kNothing;
  // How many nearest rows of a row an excerpt needs, and as in Division.
  size_t neighbors = 0;
  bool mutual = false;
  std::vector<ClassId> targets;
  ClassId minority = 0;
  ClassId majority = 0;
  ClassCounts sizes_after;
  std::vector<Draws> draws;
  std::vector<Warning> warnings;
};

// Of `table`, only the schema and the labels count. Fails if any step of the job cannot be divided,
// or if the rows that this one needs in one place are more than `limits` allow. For a cleaner, ask
// again with the `losses` of each class: a class may be spared. Without the whole's step, it
// gives only the classes and the methods.
absl::StatusOr<StepPlan> PlanStep(const Table& table, const Job& job, const Whole& whole,
                                  std::span<const size_t> losses, Monitor& monitor,
                                  const Limits& limits = {});

// For a step whose way is kRank or kClean.
absl::StatusOr<Scores> ScoreRows(const Table& excerpt, const Job& job, const Whole& whole,
                                 Monitor& monitor, const Limits& limits = {});

// For Resample: runs a step whose way is kGrow.
absl::StatusOr<ChainResult> GrowExcerpt(const Table& excerpt, const Job& job, const Whole& whole,
                                        Monitor& monitor, const Limits& limits);

}  // namespace isoclass
