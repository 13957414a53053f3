#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/models/coordinates.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

// Rows on the ellipsoids around the candidates' mean that pass through the candidates.
struct Ellipsoids {
  explicit Ellipsoids(Matrix candidates) : mean(candidates.Centre()) {
    Spectrum spectrum = PrincipalAxes(candidates, /*floor=*/1e-10);
    const Matrix along = Product(candidates, spectrum.axes.Transposed());
    radii.resize(candidates.rows());
    for (size_t axis = 0; axis < spectrum.values.size(); ++axis) {
      for (size_t i = 0; i < radii.size(); ++i)
        radii[i] += along[i][axis] * along[i][axis] / spectrum.values[axis];
      for (double& value : spectrum.axes[axis]) value *= std::sqrt(spectrum.values[axis]);
    }
    for (double& radius : radii) radius = std::sqrt(radius);
    axes = std::move(spectrum.axes);
  }

  void Draw(size_t candidate, Random& random, std::span<double> out) const {
    std::ranges::fill(out, 0);
    double squared_length = 0;
    for (size_t axis = 0; axis + 1 < axes.rows(); ++axis) {
      const double step = (2 * random.Uniform()) - 1;
      AddScaled(step, axes[axis], out);
      squared_length += step * step;
    }
    // The last axis takes up what is left of a unit length; if nothing is, the others shrink.
    if (axes.rows() > 0 && squared_length < 1) {
      AddScaled((random.Below(2) == 0 ? 1 : -1) * std::sqrt(1 - squared_length),
                axes[axes.rows() - 1], out);
    }
    const double factor = radii[candidate] / std::sqrt(std::max(squared_length, 1.0));
    for (size_t j = 0; j < out.size(); ++j) out[j] = mean[j] + (factor * out[j]);
  }

  std::vector<double> mean;
  // Principal axes, each as long as the deviation along it.
  Matrix axes;
  // Each candidate's Mahalanobis distance from the mean.
  std::vector<double> radii;
};

absl::Status GrowClass(Growth& growth, const Surroundings& surroundings,
                       const Coordinates& coordinates) {
  const auto same = [&](RowId row) {
    return surroundings.k() - surroundings.ForeignCounts(growth.label())[row];
  };
  const std::vector<RowId> candidates = RowsWhere(
      growth.size(), [&](RowId row) { return same(row) >= growth.arguments().Count("min_same"); });
  if (candidates.empty())
    return FallBackToSmote(growth, "k_neighbors",
                           "has no row with enough neighbours of its own class");
  if (candidates.size() > kMaxModelColumns) ISOCLASS_RETURN_IF_ERROR(coordinates.CheckWidth());
  std::vector<double> weights(candidates.size());
  std::ranges::transform(candidates, weights.begin(), same);

  growth.rows.pool = std::make_shared<const Dataset>(growth.rows.pool->Take(candidates));
  growth.rows.origin = [choice = WeightedChoice(std::move(weights))](size_t, Random& random) {
    return Origin{.parent = static_cast<RowId>(choice.Draw(random))};
  };
  Ellipsoids ellipsoids(coordinates.Of(growth.features()));
  if (ellipsoids.axes.rows() == 0) return absl::OkStatus();
  DrawCoordinates(growth, coordinates,
                  [ellipsoids = std::move(ellipsoids)](const Origin& origin, Random& random,
                                                       std::span<double> out) {
                    ellipsoids.Draw(origin.parent, random, out);
                  });
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const Coordinates coordinates(step.metric());
  return InterpolateBySurroundings(step, "k_neighbors",
                                   [&](Growth& growth, const Surroundings& surroundings) {
                                     return GrowClass(growth, surroundings, coordinates);
                                   });
}

}  // namespace

Method methods::Mdo() {
  return {
      .name = "mdo",
      .summary = "Adds rows at the same Mahalanobis distance from the class's mean as a real row.",
      .citation = "Abdi and Hashemi 2016",
      .notes =
          "Keeping the rows on their ellipsoids in many dimensions is ours; other libraries let "
          "them drift outside.",
      .parameters = {Parameter::Neighbors("k_neighbors", "Nearest rows that weight a row.", 5),
                     Parameter::Integer(
                         "min_same",
                         "How many of those must be of its class for a row to take part.", 2, 1,
                         10'000)},
      .division = {.way = Way::kGrow, .neighbors = {"k_neighbors"}},
      .run = Run};
}

}  // namespace isoclass
