#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

absl::Status GrowClass(Growth& growth, const Surroundings& surroundings) {
  const std::vector<RowId> bases = surroundings.RowsWithout(Exposure::kNoise, growth.label());
  if (bases.empty()) return FallBackToSmote(growth, "k_neighbors", "has only noise rows");
  ISOCLASS_ASSIGN_OR_RETURN(const SegmentsPtr segments, OwnSegments(growth, "k_neighbors", bases));
  growth.rows.origin = [segments, foreign = Pick(surroundings.ForeignCounts(growth.label()),
                                                 bases)](size_t, Random& random) {
    const size_t base = random.Below(foreign.size());
    Origin origin = segments->Draw(base, random);
    if (foreign[base] > 0) origin.partner = segments->partners[base].front();
    return origin;
  };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  return InterpolateBySurroundings(step, "k_neighbors", GrowClass);
}

}  // namespace

Method methods::Msmote() {
  return {
      .name = "msmote",
      .summary = "SMOTE that skips noise, and moves a border row only towards its nearest row.",
      .citation = "Hu, Liang, Ma and He 2009",
      .notes =
          "A row is noise if all its neighbours are of other classes, and on the border if some "
          "are. Noise rows stay in the output.",
      .parameters = {Parameter::Neighbors(
          "k_neighbors", "Nearest rows that judge a row, and among which a partner is drawn.", 5)},
      .division = {.way = Way::kGrow, .neighbors = {"k_neighbors"}},
      .run = Run};
}

}  // namespace isoclass
