#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

absl::StatusOr<Scores> Condemn(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<RowId> linked, TomekLinkedRows(step, step.data()));
  return Scores{.rows = std::move(linked)};
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const Scores linked, Condemn(step));
  return RemoveRows(step, linked.rows);
}

}  // namespace

Method methods::TomekLinks() {
  return {.name = "tomek_links",
          .summary = "Removes rows of different classes that are each other's nearest row.",
          .citation = "Tomek 1976",
          .direction = Direction::kClean,
          .division = {.way = Way::kClean, .mutual = true, .score = Condemn},
          .run = Run};
}

}  // namespace isoclass
