#include "core/base/status.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

absl::Status GrowClass(Growth& growth, std::span<const uint32_t> foreign_counts) {
  std::vector<RowId> bases;
  std::vector<double> weights;
  for (size_t row = 0; row < foreign_counts.size(); ++row) {
    if (foreign_counts[row] == 0) continue;
    bases.push_back(static_cast<RowId>(row));
    weights.push_back(foreign_counts[row]);
  }
  if (bases.empty()) {
    return FallBackToSmote(growth, "n_neighbors", "has no row with a neighbour of another class");
  }
  ISOCLASS_ASSIGN_OR_RETURN(auto segments, OwnSegments(growth, "n_neighbors", std::move(bases)));
  growth.rows.origin =
      [segments = std::move(segments), shares = ShareIndex(Split(growth.rows.count, weights))](
          size_t index, Random& random) { return segments->Draw(shares.ItemOf(index), random); };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const Surroundings surroundings, Surroundings::Of(step, "n_neighbors"));
  return InterpolateEachClass(step, [&](Growth& growth) {
    return GrowClass(growth, surroundings.ForeignCounts(growth.label()));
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
      .run = Run};
}

}  // namespace isoclass
