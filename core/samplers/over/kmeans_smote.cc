#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/kmeans.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

// Fits to a seeded sample, and then assigns every row.
absl::StatusOr<Clustering> ClusterAllRows(StepContext& step) {
  const size_t k = step.arguments().Count("n_clusters");
  const Metric numbers = step.metric().NumbersOnly();
  const Points all = numbers.Load(step.data().features, AllRows(step.data().rows()));
  const size_t sample_size = std::min(all.size(), std::max<size_t>(4096, 64 * k));
  const Points sample =
      all.Take(RowsIn(PickDistinct(sample_size, all.size(), step.SharedRandom())));
  // Another sample would move more points than this.
  const size_t settled = sample_size / 100;
  ISOCLASS_ASSIGN_OR_RETURN(
      Clustering fitted,
      KMeans(numbers, sample, k, step.SharedRandom().Fork(0), step.monitor(), settled));
  return AssignToCentres(numbers, all, std::move(fitted.centres), step.monitor());
}

// Between two different rows. In a large cluster, each row is paired with evenly spaced others.
double MeanDistance(const Metric& metric, const Points& points) {
  constexpr size_t kMaxPairs = 2'000'000;
  const size_t size = points.size();
  const size_t stride = DivideUp(size * size / 2, kMaxPairs);
  std::vector<std::pair<double, double>> sums(size);
  ParallelBlocks(size, 64, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      std::vector<RowId> others;
      for (size_t j = i % stride; j < i; j += stride) others.push_back(static_cast<RowId>(j));
      for (const double distance : metric.Distances(points[i], points, others)) {
        sums[i].first += std::sqrt(distance);
        ++sums[i].second;
      }
    }
  });
  std::pair<double, double> total;
  for (const auto& [sum, count] : sums) total = {total.first + sum, total.second + count};
  return total.first / total.second;
}

absl::Status GrowClass(Growth& growth, const Clustering& clustering, double threshold) {
  StepContext& step = growth.step;
  std::vector<size_t> cluster_sizes(clustering.size());
  for (const int32_t cluster : clustering.clusters) ++cluster_sizes[cluster];
  const RowsByCode members(Pick(clustering.clusters, step.RowsOf(growth.label())),
                           clustering.size());

  std::vector<std::vector<RowId>> kept;
  std::vector<double> weights;
  for (size_t c = 0; c < clustering.size(); ++c) {
    const auto size = static_cast<double>(members[c].size());
    if (members[c].size() <= step.arguments().Count("k_neighbors") ||
        size / static_cast<double>(cluster_sizes[c]) < threshold)
      continue;
    kept.emplace_back(members[c].begin(), members[c].end());
    const double exponent = step.arguments()
                                .OptionalNumber("density_exponent")
                                .value_or(0.16 * std::pow(std::log(size) / std::log(1.6), 1.8));
    const double distance =
        MeanDistance(step.metric(), step.metric().Load(growth.features(), members[c]));
    // As logarithms, since the power overflows.
    weights.push_back((exponent > 0 ? exponent * std::log(distance) : 0) - std::log(size));
  }
  if (kept.empty())
    return FallBackToSmote(growth, "k_neighbors", "has a large enough share of no cluster");
  const double greatest = std::ranges::max(weights);
  for (double& weight : weights) weight = std::isfinite(greatest) ? std::exp(weight - greatest) : 1;
  return DrawSmoteInClusters(growth, "k_neighbors", kept, weights);
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const Clustering clustering, ClusterAllRows(step));
  double all_added = 0;
  for (const Target& target : step.targets())
    all_added += static_cast<double>(target.size - step.SizeOf(target.label));
  return InterpolateEachClass(step, [&](Growth& growth) {
    const double threshold = step.arguments()
                                 .OptionalNumber("cluster_balance_threshold")
                                 .value_or(static_cast<double>(growth.rows.count) / all_added / 2);
    return GrowClass(growth, clustering, step.arguments().Count("n_clusters") == 1 ? 0 : threshold);
  });
}

}  // namespace

Method methods::KMeansSmote() {
  return {
      .name = "kmeans_smote",
      .summary = "SMOTE inside the k-means clusters that a class dominates, most in the sparsest.",
      .citation = "Douzas, Bacao and Last 2018",
      .notes =
          "Meets the count exactly. If no cluster qualifies, which is common for a rare class, it "
          "warns and uses smote; more clusters or a lower threshold help.",
      .parameters = {Parameter::Integer("n_clusters", "Clusters of all the rows.", 8, 1, 100'000),
                     KNeighborsParameter(2),
                     Parameter::Number("cluster_balance_threshold",
                                       "The least share of a cluster that the class needs; by "
                                       "default half of its share of all new rows.",
                                       std::nullopt, 0, 1),
                     Parameter::Number("density_exponent",
                                       "The power of a cluster's mean distance in its weight; by "
                                       "default it grows with the cluster.",
                                       std::nullopt, 0, 10'000)},
      .run = Run};
}

}  // namespace isoclass
