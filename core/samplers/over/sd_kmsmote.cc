#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

// One point: the mean of the numbers of every other class.
Points MeanOfOthers(const Metric& numbers, const Points& all, std::span<const ClassId> labels,
                    ClassId label) {
  Points mean = numbers.Allocate(1);
  const std::span<double> sum(mean.mutable_numbers(0), all.number_width());
  std::ranges::fill(sum, 0);
  const double share = 1 / static_cast<double>(labels.size() - std::ranges::count(labels, label));
  for (size_t row = 0; row < all.size(); ++row) {
    if (labels[row] != label) AddScaled(share, {all[row].numbers, sum.size()}, sum);
  }
  return mean;
}

absl::Status GrowClass(Growth& growth, const Surroundings& surroundings, const Metric& numbers,
                       const Points& all) {
  StepContext& step = growth.step;
  const std::vector<RowId> rows = surroundings.RowsWithout(Exposure::kNoise, growth.label());
  if (rows.empty()) return FallBackToSmote(growth, "k_neighbors", "has only noise rows");
  ISOCLASS_ASSIGN_OR_RETURN(
      const Clustering clustering,
      ClusterRows(numbers, growth.features(), rows, step.arguments().Count("n_clusters"),
                  growth.RandomFor(0), step.monitor()));
  const Points others = MeanOfOthers(numbers, all, step.data().labels, growth.label());
  const RowsByCode members(clustering.clusters, clustering.size());
  std::vector<std::vector<RowId>> clusters;
  std::vector<double> weights;
  for (size_t c = 0; c < clustering.size(); ++c) {
    clusters.push_back(Pick(rows, members[c]));
    weights.push_back(
        1 / std::max(1e-12, std::sqrt(numbers.Between(clustering.centres[c], others[0]))));
  }
  return DrawSmoteInClusters(growth, "k_neighbors", clusters, weights);
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const Metric numbers = step.metric().NumbersOnly();
  const Points all = numbers.Load(step.data().features, AllRows(step.data().rows()));
  return InterpolateBySurroundings(step, "k_neighbors",
                                   [&](Growth& growth, const Surroundings& surroundings) {
                                     return GrowClass(growth, surroundings, numbers, all);
                                   });
}

}  // namespace

Method methods::SdKmsmote() {
  return {
      .name = "sd_kmsmote",
      .summary =
          "Sets noise aside, then SMOTE in clusters of the class, most in those near other "
          "classes.",
      .citation = "Yang, Pan and Zhang 2022",
      .notes =
          "The outline is from the paper's abstract. The weights (1 / the distance from a "
          "cluster's centre to the mean of the other classes) and the use of plain SMOTE are ours.",
      .parameters = {Parameter::Neighbors(
                         "k_neighbors",
                         "Nearest rows that find noise, and among which a partner is drawn.", 5),
                     Parameter::Integer("n_clusters", "Clusters in each growing class.", 5, 1,
                                        100'000)},
      .working_copies = 3,
      .run = Run};
}

}  // namespace isoclass
