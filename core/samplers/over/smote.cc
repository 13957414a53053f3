#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

absl::StatusOr<Outcome> Run(StepContext& step) {
  return InterpolateEachClass(step,
                              [](Growth& growth) { return DrawSmote(growth, "k_neighbors"); });
}

}  // namespace

Method methods::Smote() {
  return {.name = "smote",
          .summary = "Adds rows on the segments between a row and its nearest rows of its class.",
          .citation = "Chawla, Bowyer, Hall and Kegelmeyer 2002",
          .direction = Direction::kOver,
          .parameters = {KNeighborsParameter()},
          .reads_only_targets = true,
          .division = {.way = Way::kGrow},
          .run = Run};
}

}  // namespace isoclass
