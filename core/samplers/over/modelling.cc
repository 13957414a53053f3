#include "core/samplers/over/modelling.h"

#include "core/base/status.h"
#include "core/samplers/allocation.h"

namespace isoclass {

void DrawCoordinates(Growth& growth, const Coordinates& coordinates,
                     std::function<void(const Origin&, Random&, std::span<double>)> draw) {
  growth.rows.model_columns = coordinates.Columns();
  growth.rows.model = [coordinates, draw = std::move(draw)](const Origin& origin, Random& random,
                                                            std::span<double> out) {
    draw(origin, random, out);
    coordinates.ToCells(out);
  };
}

absl::StatusOr<Clustering> ClusterRows(const Metric& metric, const Table& features,
                                       std::span<const RowId> rows, size_t k, Random random,
                                       Monitor& monitor) {
  const Metric numbers = metric.NumbersOnly();
  return KMeans(numbers, numbers.Load(features, rows), k, random, monitor);
}

absl::StatusOr<Mixture> FitMixtureFromKMeans(StepContext& step, const Metric& metric,
                                             const Table& features, size_t components,
                                             const MixtureOptions& options, Random random) {
  const Coordinates coordinates(metric);
  ISOCLASS_RETURN_IF_ERROR(coordinates.CheckWidth());
  const size_t cells_each = (4 * coordinates.size() * coordinates.size()) + features.rows;
  ISOCLASS_RETURN_IF_ERROR(step.ClaimMemory(
      static_cast<double>(components * cells_each) * sizeof(double), "its mixture"));
  ISOCLASS_ASSIGN_OR_RETURN(
      const Clustering start,
      ClusterRows(metric, features, AllRows(features.rows), components, random, step.monitor()));
  return FitMixture(coordinates.Of(features), start.clusters, options, step.monitor());
}

void DrawFromMixture(Growth& growth, const Coordinates& coordinates,
                     std::vector<Gaussian> components, std::vector<double> weights,
                     std::vector<int32_t> component_of) {
  growth.rows.origin = [members = RowsByCode(component_of, components.size()),
                        choice = WeightedChoice(std::move(weights))](size_t, Random& random) {
    const std::span<const RowId> rows = members[choice.Draw(random)];
    return Origin{.parent = rows[random.Below(rows.size())]};
  };
  DrawCoordinates(growth, coordinates,
                  [components = std::move(components), component_of = std::move(component_of)](
                      const Origin& origin, Random& random, std::span<double> out) {
                    components[component_of[origin.parent]].Draw(random, out);
                  });
}

}  // namespace isoclass
