#include <algorithm>

#include "core/models/coordinates.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

void DrawMesh(Growth& growth) {
  growth.rows.origin = [size = growth.size()](size_t, Random& random) {
    const auto parent = static_cast<RowId>(random.Below(size));
    const auto partner = static_cast<RowId>(random.Below(size));
    return Origin{.parent = parent, .partner = partner, .gap = random.Uniform()};
  };
}

void DrawStar(Growth& growth) {
  growth.rows.origin = [bases = ShareIndex(Spread(growth.rows.count, growth.size(),
                                                  growth.RandomFor(0)))](size_t index, Random&) {
    return Origin{.parent = static_cast<RowId>(bases.ItemOf(index))};
  };
  const Coordinates coordinates(growth.step.metric());
  Matrix spokes = coordinates.Of(growth.features());
  const std::vector<double> mean = spokes.Centre();
  DrawCoordinates(growth, coordinates,
                  [mean, spokes = std::move(spokes)](const Origin& origin, Random& random,
                                                     std::span<double> out) {
                    std::ranges::copy(mean, out.begin());
                    AddScaled(1 - random.Uniform(), spokes[origin.parent], out);
                  });
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  return InterpolateEachClass(step, [&](Growth& growth) {
    (step.arguments().Choice("topology") == "star" ? DrawStar : DrawMesh)(growth);
    return absl::OkStatus();
  });
}

}  // namespace

Method methods::PolynomFitSmote() {
  return {.name = "polynom_fit_smote",
          .summary =
              "Adds rows between a row and the mean of its class, or between any two of its rows.",
          .citation = "Gazzah and Ben Amara 2008",
          .notes =
              "It needs no neighbours, but may bridge separate parts of a class. The random "
              "placement and the default are ours.",
          .parameters = {Parameter::Choice(
              "topology", "Towards the mean, or towards any other row.", {"star", "mesh"})},
          .reads_only_targets = true,
          .division = {.way = Way::kGrow},
          .run = Run};
}

}  // namespace isoclass
