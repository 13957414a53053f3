// Between messages and the parts of a larger job.
#pragma once

#include "absl/status/statusor.h"
#include "core/pipeline/excerpt.h"
#include "core/pipeline/nearest.h"
#include "isoclass/v1/service.pb.h"

namespace isoclass {

// The core checks the values.
Whole DecodeWhole(const v1::Whole& message);
Part DecodePart(const v1::Header& header);
absl::StatusOr<NearestJob> DecodeNearestJob(const v1::NeighborsHeader& header);

// Without its draws.
v1::StepPlan EncodeStepPlan(const StepPlan& plan);

v1::NeighborLists EncodeNeighborLists(std::span<const Match> matches, size_t k, bool plain);

}  // namespace isoclass
