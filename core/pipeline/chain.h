// Runs a plan's steps, one after another, on one group of rows.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/memory_meter.h"
#include "core/job/monitor.h"
#include "core/pipeline/part.h"
#include "core/pipeline/plan.h"
#include "core/pipeline/report.h"

namespace isoclass {

struct ChainOptions {
  const Job& job;
  const Plan& plan;
  // The value of the group column, if there is one.
  std::optional<std::string> group;
  const Limits& limits;
  MemoryMeter& memory;
  // Optional: of the input, at the job's scale.
  const KnownNeighbors* known_neighbors = nullptr;
  // Optional: the input is an excerpt of this table, and only its step runs.
  const Whole* whole = nullptr;
  // Optional: called in place of a method's own function.
  std::function<absl::StatusOr<Outcome>(StepContext&, const Method&)> run;
};

struct ChainResult {
  // Rows that earlier steps made and that survive, then the last step's.
  std::vector<NewRows> added;
  // Of this group's own classes.
  Report report;
};

// Rows in each class; only those that stay, unless `keep` is empty.
ClassCounts CountClasses(std::span<const ClassId> labels, std::span<const uint8_t> keep,
                         size_t classes);

absl::Status CheckOutputRows(size_t rows, const Limits& limits);

// Sets `keep` to 1 for each row of the job's input that stays. A group of one class passes through.
absl::StatusOr<ChainResult> RunChain(Dataset input, const Classes& classes,
                                     const ChainOptions& options, Monitor& monitor, RowMask& keep);

}  // namespace isoclass
