#include "core/tune/tuning.h"

#include "core/pipeline/plan.h"

namespace isoclass {

std::string Entry::Training() const {
  if (!is_baseline()) return steps;
  return class_weights ? "class weights" : "no resampling";
}

bool Entry::is_baseline() const { return steps == kNoSteps; }

}  // namespace isoclass
