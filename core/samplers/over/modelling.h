// What the over-samplers that fit a model share.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/models/coordinates.h"
#include "core/models/kmeans.h"
#include "core/models/mixture.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {

// Gives the new rows the numbers that `draw` writes as coordinates. The rest is the parent's.
void DrawCoordinates(Growth& growth, const Coordinates& coordinates,
                     std::function<void(const Origin&, Random&, std::span<double>)> draw);

// k-means on the numbers of some `rows` of `features`.
absl::StatusOr<Clustering> ClusterRows(const Metric& metric, const Table& features,
                                       std::span<const RowId> rows, size_t k, Random random,
                                       Monitor& monitor);

// A mixture of all the rows of `features`, started from k-means.
absl::StatusOr<Mixture> FitMixtureFromKMeans(StepContext& step, const Metric& metric,
                                             const Table& features, size_t components,
                                             const MixtureOptions& options, Random random);

// Draws a component by weight, then numbers from it, and a parent from its rows of the class.
// `component_of` has an entry for each row of the class. A component without any must weigh 0.
void DrawFromMixture(Growth& growth, const Coordinates& coordinates,
                     std::vector<Gaussian> components, std::vector<double> weights,
                     std::vector<int32_t> component_of);

}  // namespace isoclass
