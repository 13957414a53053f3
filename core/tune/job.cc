#include "core/tune/job.h"

#include <cmath>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/models/classifier.h"
#include "core/models/measures.h"
#include "core/pipeline/plan.h"

namespace isoclass {

absl::Status TuneJob::Check() const {
  ISOCLASS_RETURN_IF_ERROR(ParseMeasure(metric).status());
  ISOCLASS_RETURN_IF_ERROR(ParseModel(model).status());
  if (folds < 2 || folds > kMaxFolds) {
    return Invalid("folds must be from 2 to ", kMaxFolds, ", not ", folds);
  }
  if (repeats && (*repeats < 1 || *repeats > kMaxRepeats)) {
    return Invalid("repeats must be from 1 to ", kMaxRepeats, ", not ", *repeats);
  }
  if (seconds && (!std::isfinite(*seconds) || *seconds <= 0)) {
    return Invalid("seconds must be a number above 0, not ", ShortestText(*seconds));
  }
  if (trials == 0) return Invalid("trials must be at least 1");
  if (trials && !pipelines.empty()) {
    return Invalid("trials is the budget of a search; listed pipelines are all compared");
  }
  if (pipelines.size() > kMaxPipelines) {
    return Invalid("there are ", pipelines.size(), " pipelines; the limit is ", kMaxPipelines);
  }
  for (const std::string& steps : pipelines) {
    ISOCLASS_RETURN_IF_ERROR(
        WithPlace(MakePlan({.steps = steps}).status(), "pipeline " + Quoted(steps)));
  }
  return absl::OkStatus();
}

}  // namespace isoclass
