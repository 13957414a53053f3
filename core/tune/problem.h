// What all the parts of one tuning share.
#pragma once

#include <optional>

#include "core/job/limits.h"
#include "core/models/classifier.h"
#include "core/models/measures.h"
#include "core/pipeline/labelled_table.h"
#include "core/tune/job.h"

namespace isoclass {

struct Problem {
  const TuneJob& job;
  const Limits& limits;
  Measure measure;
  Model model;
  LabelledTable input;
  // Set exactly if there are two classes.
  std::optional<ClassId> positive;
  Codebooks codebooks;
  // No fold's design is wider.
  size_t most_columns;
};

}  // namespace isoclass
