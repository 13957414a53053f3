#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

absl::StatusOr<Outcome> Run(StepContext& step) {
  return InterpolateBySurroundings(
      step, "n_neighbors", [&](Growth& growth, const Surroundings& surroundings) {
        return DrawAdasyn(growth, "n_neighbors", surroundings.ForeignCounts(growth.label()));
      });
}

}  // namespace

Method methods::Adasyn() {
  return {
      .name = "adasyn",
      .summary = "SMOTE that gives a row more new rows the more other classes surround it.",
      .citation = "He, Bai, Garcia and Li 2008",
      .notes =
          "Meets the count exactly, which imbalanced-learn does not. Isolated rows get the most, "
          "so it amplifies label noise. If no row has a neighbour of another class, it warns and "
          "uses smote.",
      .direction = Direction::kOver,
      .parameters = {Parameter::Neighbors(
          "n_neighbors", "Nearest rows that weight a row, and among which a partner is drawn.", 5)},
      .division = {.way = Way::kGrow, .neighbors = {"n_neighbors"}},
      .run = Run};
}

}  // namespace isoclass
