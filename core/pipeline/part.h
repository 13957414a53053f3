// What makes a job one part of a larger one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/report.h"
#include "core/table/moments.h"

namespace isoclass {

// The table that a job's rows are taken from. They keep their order in it.
struct Whole {
  // Of all its classes, as in a report. May be empty if the job's rows have them all.
  std::vector<std::string> labels;
  // The one step to run, on an excerpt of that step's input. Without it the rows are whole groups,
  // every step runs, and the members below do not apply.
  std::optional<size_t> step;
  // Of each class, before that step and before the first.
  ClassCounts sizes;
  ClassCounts original_sizes;
  // Of each feature, before the first step.
  std::vector<Summary> summaries;
};

struct RowRange {
  size_t first = 0;
  size_t count = 0;
};

struct Part {
  std::optional<Whole> whole;
  // Which of the added rows to make; by default all.
  std::optional<RowRange> added;
};

}  // namespace isoclass
