#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

// Keeps each column nearer to the safer end of the pair.
Origin Between(RowId base, RowId partner, double base_level, double partner_level) {
  if (partner_level == 0) return {.parent = base};
  if (base_level >= partner_level)
    return {.parent = base, .partner = partner, .spread = partner_level / base_level};
  const double spread = base_level / partner_level;
  return {.parent = base, .partner = partner, .gap = 1 - spread, .spread = spread};
}

absl::Status GrowClass(Growth& growth, const Surroundings& surroundings) {
  const auto level = [&](RowId row) {
    return static_cast<double>(surroundings.k() - surroundings.ForeignCounts(growth.label())[row]);
  };
  ISOCLASS_ASSIGN_OR_RETURN(const SegmentsPtr segments,
                            OwnSegments(growth, "k_neighbors", AllRows(growth.size())));
  std::vector<Origin> pairs;
  for (const RowId base : segments->bases) {
    for (const RowId partner : segments->partners[base]) {
      if (level(base) + level(partner) > 0)
        pairs.push_back(Between(base, partner, level(base), level(partner)));
    }
  }
  if (pairs.empty())
    return FallBackToSmote(growth, "k_neighbors", "has no row with a neighbour of its own class");
  growth.rows.origin = [pairs = std::move(pairs)](size_t, Random& random) {
    return pairs[random.Below(pairs.size())];
  };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  return InterpolateBySurroundings(step, "k_neighbors", GrowClass);
}

}  // namespace

Method methods::SafeLevelSmote() {
  return {.name = "safe_level_smote",
          .summary =
              "SMOTE that stays nearer to whichever of two rows has more of its class around it.",
          .citation = "Bunkhumpornpat, Sinapiromsaran and Lursinsap 2009",
          .notes =
              "Each column has a fraction of its own. Partners are of the same class, which is our "
              "reading of the paper; smote-variants takes any class.",
          .parameters = {Parameter::Neighbors(
              "k_neighbors",
              "Nearest rows that set a row's safe level, and among which a partner is drawn.", 5)},
          .division = {.way = Way::kGrow, .neighbors = {"k_neighbors"}},
          .run = Run};
}

}  // namespace isoclass
