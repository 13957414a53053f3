// Answers the requests about weights and priors.
#pragma once

#include "absl/status/statusor.h"
#include "isoclass/v1/weights.pb.h"

namespace isoclass {

absl::StatusOr<v1::WeighClassesResponse> AnswerWeighClasses(const v1::WeighClassesRequest& request);

absl::StatusOr<v1::CorrectPriorsResponse> AnswerCorrectPriors(
    const v1::CorrectPriorsRequest& request);

}  // namespace isoclass
