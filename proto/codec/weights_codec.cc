#include "proto/codec/weights_codec.h"

#include "core/base/status.h"
#include "core/models/weights.h"
#include "core/table/classes.h"

namespace isoclass {

absl::StatusOr<v1::WeighClassesResponse> AnswerWeighClasses(
    const v1::WeighClassesRequest& request) {
  if (std::cmp_greater(request.sizes_size(), kMaxClasses)) {
    return Invalid("there are ", request.sizes_size(), " classes; the limit is ", kMaxClasses);
  }
  ISOCLASS_ASSIGN_OR_RETURN(
      const Weights weights,
      WeightsOf(std::vector<size_t>(request.sizes().begin(), request.sizes().end())));
  v1::WeighClassesResponse response;
  response.mutable_weights()->Assign(weights.classes.begin(), weights.classes.end());
  if (weights.scale_pos_weight) response.set_scale_pos_weight(*weights.scale_pos_weight);
  return response;
}

absl::StatusOr<v1::CorrectPriorsResponse> AnswerCorrectPriors(
    const v1::CorrectPriorsRequest& request) {
  PriorShift shift{{request.priors_before().begin(), request.priors_before().end()},
                   {request.priors_after().begin(), request.priors_after().end()}};
  if (request.has_positive()) shift.positive = request.positive();
  v1::CorrectPriorsResponse response;
  auto& chances = *response.mutable_probabilities() = request.probabilities();
  ISOCLASS_RETURN_IF_ERROR(CorrectPriors(shift, request.width(),
                                         std::span(chances.mutable_data(), chances.size()),
                                         request.first_row()));
  return response;
}

}  // namespace isoclass
