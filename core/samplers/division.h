// How a method runs, with the same result, on a table that no one machine holds. Whoever has the
// table gathers excerpts of it, and the method sees only those.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/samplers/step_context.h"

namespace isoclass {

enum class Way : uint8_t {
  // The step leaves the table as it is.
  kNothing,
  // `run` makes the new rows from the targeted classes and the nearest rows of each of their rows.
  kGrow,
  // `draw` picks rows by their places in a class, without seeing any.
  kDraw,
  // `score` ranks any targeted rows against the whole minority, and the lowest of all stay.
  kRank,
  // `score` lists the rows to remove. It is right about each row whose nearest rows it has.
  kClean,
  // The method has to see every row at once.
  kNever,
};

struct Scores {
  std::vector<RowId> rows;
  // For each of them, if the method ranks.
  std::vector<double> values;
};

// Places among the rows of one class.
struct Draws {
  ClassId label = 0;
  std::vector<RowId> kept;
  // Each adds a copy, in this order.
  std::vector<RowId> repeats;
};

struct Division {
  struct Condition {
    std::string parameter;
    std::vector<std::string> values;
  };

  Way way = Way::kNever;
  // The parameters that count nearest rows. The largest of them says how many an excerpt needs.
  std::vector<std::string> neighbors;
  // Rows go in pairs that are each other's nearest, so an excerpt needs the nearest of both.
  bool mutual = false;
  // If it names a parameter, other values of that make the way kNever.
  Condition only_with;
  absl::StatusOr<Scores> (*score)(StepContext&) = nullptr;
  Draws (*draw)(const StepContext&, const Target&) = nullptr;
};

}  // namespace isoclass
