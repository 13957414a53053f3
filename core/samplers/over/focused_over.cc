#include "core/base/status.h"
#include "core/job/warning.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const size_t m, step.NeighborCount("m_neighbors"));
  const auto search = step.SearchAllRows(step.RowsOf(step.targets()).size());
  return GrowEachClass(step, [&](Growth& growth) -> absl::Status {
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> foreign,
                              search->NearestForeign(step.RowsOf(growth.label()), m));
    const std::vector<RowId> border =
        RowsWhere(foreign.size(), [&](RowId row) { return foreign[row] != kNoRow; });
    DrawCopies(growth, border);
    if (!border.empty()) return absl::OkStatus();
    return step.Warn(warning_code::kNoEligibleRows, growth.label(),
                     "has no row near another class, so random_over makes its new rows");
  });
}

}  // namespace

Method methods::FocusedOver() {
  return {.name = "focused_over",
          .summary = "Repeats only rows that have a neighbour of another class.",
          .citation = "Japkowicz 2000",
          .notes = "The idea is the paper's; the rule for what is near the border is ours.",
          .parameters = {Parameter::Neighbors(
              "m_neighbors", "Nearest rows among which another class must appear.", 10)},
          .division = {.way = Way::kGrow, .neighbors = {"m_neighbors"}},
          .run = Run};
}

}  // namespace isoclass
