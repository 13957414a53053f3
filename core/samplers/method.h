// The definition of a method. Validation, help and the reference page all come from it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/strategy.h"
#include "core/samplers/division.h"
#include "core/samplers/parameters.h"
#include "core/samplers/step_context.h"

namespace isoclass {

struct Method {
  // "over-sampler", "under-sampler", "cleaner" or "combination".
  std::string_view Family() const;

  std::string name;
  // One line.
  std::string summary;
  std::string citation;
  // Where it departs from its paper or from imbalanced-learn, and what else a user must know.
  std::string notes;
  // What its sampling_strategy means.
  Direction direction = Direction::kOver;
  // Beside sampling_strategy, which every method takes.
  std::vector<Parameter> parameters;

  // False if it may run on infinite values, or without features: it only copies or drops rows.
  bool measures = true;
  // True if it decides sizes by its own rule, and so has to run even if no class is targeted.
  bool sets_own_sizes = false;
  // True if it reads no row outside the classes that it changes.
  bool reads_only_targets = false;
  // At most how many times over it holds the rows that it reads, as doubles.
  double working_copies = 2;
  Division division;

  // Exactly one of these is set. `run` is called only if some class is targeted, and an
  // over-sampler sees only the targets that have to grow.
  absl::StatusOr<Outcome> (*run)(StepContext&) = nullptr;
  std::vector<Step> (*expand)(const Strategy&, const Arguments&) = nullptr;
};

}  // namespace isoclass
