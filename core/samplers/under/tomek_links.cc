#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> linked, TomekLinkedRows(step, step.data()));
  return RemoveRows(step, linked);
}

}  // namespace

Method methods::TomekLinks() {
  return {.name = "tomek_links",
          .summary = "Removes rows of different classes that are each other's nearest row.",
          .citation = "Tomek 1976",
          .direction = Direction::kClean,
          .run = Run};
}

}  // namespace isoclass
