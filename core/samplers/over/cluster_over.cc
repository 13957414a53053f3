#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/status.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"

namespace isoclass {
namespace {

// The clusters of one class, as indices into its rows, with the size that each is to have.
struct Clusters {
  std::vector<std::vector<RowId>> members;
  std::vector<size_t> sizes;
};

absl::StatusOr<Clusters> ClusterClass(StepContext& step, ClassId label) {
  ISOCLASS_ASSIGN_OR_RETURN(const double count, step.RequiredNumberFor("n_clusters", label, 0));
  ISOCLASS_ASSIGN_OR_RETURN(
      const Clustering clustering,
      ClusterRows(step.metric(), step.data().features, step.RowsOf(label),
                  static_cast<size_t>(count), step.RandomFor(label), step.monitor()));
  const RowsByCode by_cluster(clustering.clusters, clustering.size());
  Clusters clusters;
  for (size_t c = 0; c < clustering.size(); ++c) {
    clusters.members.emplace_back(by_cluster[c].begin(), by_cluster[c].end());
    clusters.sizes.push_back(by_cluster[c].size());
  }
  return clusters;
}

// Raises `sizes` to `total`, as equally as can be without shrinking any.
void Level(size_t total, std::vector<size_t>& sizes) {
  std::vector<RowId> open = AllRows(sizes.size());
  std::ranges::stable_sort(open, {}, [&](RowId c) { return sizes[c]; });
  for (; open.size() > 1 && sizes[open.back()] * open.size() > total; open.pop_back())
    total -= sizes[open.back()];
  std::ranges::sort(open);
  const std::vector<size_t> shares = Split(total, std::vector<double>(open.size(), 1));
  for (size_t i = 0; i < open.size(); ++i) sizes[open[i]] = shares[i];
}

void Resize(StepContext& step, ClassId label, const Clusters& clusters, Outcome& outcome) {
  const std::span<const RowId> rows = step.RowsOf(label);
  const Random random = step.RandomFor(label).Fork(1);
  std::vector<size_t> shares;
  for (size_t c = 0; c < clusters.sizes.size(); ++c) {
    const std::vector<RowId>& members = clusters.members[c];
    const size_t staying = std::min(clusters.sizes[c], members.size());
    shares.push_back(clusters.sizes[c] - staying);
    const RowMask dropped = PickDistinct(members.size() - staying, members.size(), random.Fork(~c));
    for (const RowId i : RowsIn(dropped)) outcome.keep[rows[members[i]]] = 0;
  }
  outcome.added.push_back({.label = label,
                           .count = std::accumulate(shares.begin(), shares.end(), size_t{0}),
                           .pool = step.PoolOf(label),
                           .random = random,
                           .origin = [members = clusters.members, cluster = ShareIndex(shares)](
                                         size_t index, Random& draws) {
                             const std::vector<RowId>& sources = members[cluster.ItemOf(index)];
                             return Origin{.parent = sources[draws.Below(sources.size())]};
                           }});
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  std::map<ClassId, Clusters> classes;
  const auto cluster = [&](ClassId label) -> absl::Status {
    if (classes.contains(label)) return absl::OkStatus();
    ISOCLASS_ASSIGN_OR_RETURN(classes[label], ClusterClass(step, label));
    return absl::OkStatus();
  };
  std::vector<size_t> sizes(step.sizes().begin(), step.sizes().end());
  if (const ClassId majority = step.Majority(); step.arguments().Flag("equalize_majority")) {
    ISOCLASS_RETURN_IF_ERROR(cluster(majority));
    std::vector<size_t>& wanted = classes[majority].sizes;
    std::ranges::fill(wanted, std::ranges::max(wanted));
    sizes[majority] = wanted.size() * wanted.front();
  }
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Target> targets, step.TargetsAt(sizes));
  for (const Target& target : targets) {
    ISOCLASS_RETURN_IF_ERROR(cluster(target.label));
    Level(target.size, classes[target.label].sizes);
  }
  for (ClassId label = 0; label < sizes.size(); ++label) {
    const std::optional<double> fixed = step.NumberFor("cluster_size", label);
    if (!fixed || sizes[label] == 0) continue;
    ISOCLASS_RETURN_IF_ERROR(cluster(label));
    std::ranges::fill(classes[label].sizes, static_cast<size_t>(*fixed));
  }
  Outcome outcome{.keep = RowMask(step.data().rows(), 1)};
  for (const auto& [label, clusters] : classes) Resize(step, label, clusters, outcome);
  return outcome;
}

}  // namespace

Method methods::ClusterOver() {
  return {
      .name = "cluster_over",
      .summary = "Repeats rows so that the k-means clusters within each class become equal too.",
      .citation = "Jo and Japkowicz 2004",
      .notes =
          "Alone among over-samplers it grows the majority, and the strategy applies to that new "
          "size. The defaults and the exact sizing are ours.",
      .parameters =
          {{.name = "n_clusters",
            .summary = "Clusters in each class.",
            .type = ParameterType::kNumberByClass,
            .default_value = 3.0,
            .min = 1,
            .max = 100'000,
            .whole = true},
           Parameter::Choice("equalize_majority",
                             "Whether each cluster of the majority first grows to its largest.",
                             {"true", "false"}),
           {.name = "cluster_size",
            .summary =
                "Sets every cluster of a class to this size instead, dropping rows if need be.",
            .type = ParameterType::kNumberByClass,
            .min = 1,
            .max = kMaxRows,
            .whole = true}},
      .sets_own_sizes = true,
      .run = Run};
}

}  // namespace isoclass
