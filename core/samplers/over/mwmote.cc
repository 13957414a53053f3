#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/matrix.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/average_linkage.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

constexpr size_t kMaxClassRows = 20'000;

// The rows of other classes that are nearest to the class's `informative` rows.
absl::StatusOr<Points> BorderRows(Growth& growth, const Points& informative) {
  StepContext& step = growth.step;
  const Points others = step.metric().Load(step.data().features, step.RowsNotOf(growth.label()));
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k,
                            step.NeighborCount("k2", others.size(), growth.label()));
  const ReferenceSearch search({step.metric(), others}, {}, informative.size(), step.monitor());
  ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest, search.Nearest(informative, k));
  std::vector<RowId> rows;
  for (const Match& match : nearest.all) rows.push_back(match.row);
  SortDistinct(rows);
  return others.Take(rows);
}

// Each border row shares its attention among its k3 nearest `members`, by closeness.
std::vector<double> Weights(Growth& growth, const Points& members, const Points& border) {
  const Metric& metric = growth.step.metric();
  const double asked =
      growth.arguments().OptionalNumber("k3").value_or(static_cast<double>(members.size()) / 2);
  const size_t k = std::clamp<size_t>(static_cast<size_t>(asked), 1, members.size());
  const double scale =
      static_cast<double>(growth.features().columns.size()) / growth.arguments().Number("cf_th");
  const std::vector<RowId> all = AllRows(members.size());
  const size_t part_rows = DivideUp(border.size(), 16);
  std::vector<std::vector<double>> parts(DivideUp(border.size(), part_rows),
                                         std::vector<double>(members.size()));
  ParallelBlocks(border.size(), part_rows, [&](size_t begin, size_t end) {
    std::vector<std::pair<double, size_t>> near(members.size());
    for (size_t y = begin; y < end && !growth.step.monitor().cancelled(); ++y) {
      const std::vector<double> distances = metric.Distances(border[y], members, all);
      for (const RowId x : all) near[x] = {distances[x], x};
      std::ranges::nth_element(near, near.begin() + static_cast<ptrdiff_t>(k - 1));
      double total = 0;
      for (auto& [value, x] : std::span(near).first(k))
        total += value = std::min(scale / std::sqrt(value), 1.0);
      for (const auto& [closeness, x] : std::span(near).first(k))
        parts[begin / part_rows][x] += closeness * (closeness / total);
    }
  });
  for (size_t i = 1; i < parts.size(); ++i) AddScaled(1, parts[i], parts[0]);
  return std::move(parts[0]);
}

// The mean distance from each of `points` to the nearest that differs from it; 0 if none does.
double MeanSpacing(const Metric& metric, const Points& points) {
  std::vector<double> nearest(points.size(), std::numeric_limits<double>::infinity());
  const std::vector<RowId> all = AllRows(points.size());
  ParallelEach(points.size(), [&](size_t i) {
    for (const double distance : metric.Distances(points[i], points, all)) {
      if (distance > 0) nearest[i] = std::min(nearest[i], distance);
    }
  });
  double sum = 0;
  for (const double distance : nearest) sum += std::isfinite(distance) ? std::sqrt(distance) : 0;
  return sum / static_cast<double>(points.size());
}

absl::Status GrowClass(Growth& growth, const Surroundings& surroundings) {
  StepContext& step = growth.step;
  const std::vector<RowId> informative_rows =
      surroundings.RowsWithout(Exposure::kNoise, growth.label());
  if (informative_rows.empty()) return FallBackToSmote(growth, "k1", "has only noise rows");
  const Points members = step.metric().Load(growth.features(), AllRows(growth.size()));
  const Points informative = members.Take(informative_rows);
  ISOCLASS_ASSIGN_OR_RETURN(const Points border, BorderRows(growth, informative));
  const WeightedChoice bases(Weights(growth, members, border));

  std::vector<int32_t> clusters(members.size());
  if (const double spacing = MeanSpacing(step.metric(), informative); spacing > 0) {
    ISOCLASS_ASSIGN_OR_RETURN(
        clusters, AverageLinkage(step.metric(), members, step.arguments().Number("cp") * spacing,
                                 step.monitor()));
  }
  growth.rows.origin = [bases, clusters, by_cluster = RowsByCode(clusters, clusters.size())](
                           size_t, Random& random) {
    const auto base = static_cast<RowId>(bases.Draw(random));
    const std::span<const RowId> peers = by_cluster[clusters[base]];
    return Origin{
        .parent = base, .partner = peers[random.Below(peers.size())], .gap = random.Uniform()};
  };
  return step.monitor().Check();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_RETURN_IF_ERROR(CheckTargetSizes(step, kMaxClassRows));
  for (const Target& target : step.targets()) {
    ISOCLASS_RETURN_IF_ERROR(
        step.ClaimMemory(static_cast<double>(AverageLinkageBytes(step.SizeOf(target.label))),
                         "the distances within a class"));
  }
  return InterpolateBySurroundings(step, "k1", GrowClass);
}

}  // namespace

Method methods::Mwmote() {
  return {.name = "mwmote",
          .summary =
              "Interpolates within clusters of a class, most from the rows that other classes "
              "press on.",
          .citation = "Barua, Islam, Yao and Murase 2014",
          .notes = absl::StrCat(
              "Time and memory grow with the square of a growing class, which may have at most ",
              kMaxClassRows, " rows."),
          .parameters =
              {Parameter::Neighbors(
                   "k1", "A row is noise if this many nearest rows are all of other classes.", 5),
               Parameter::Neighbors(
                   "k2", "Rows of other classes that each remaining row puts on the border.", 3),
               Parameter::Integer(
                   "k3", "Rows of the class that each border row weights; by default half of them.",
                   std::nullopt, 1, kMaxClassRows),
               Parameter::Number("cf_th", "The closeness beyond which nearer counts no more.", 5,
                                 1e-9, 1e9),
               Parameter::Number("cmax",
                                 "The paper's scale of closeness. It cancels, and has no effect.",
                                 2, 1e-9, 1e9),
               Parameter::Number("cp",
                                 "Clusters merge up to this multiple of the usual spacing of rows.",
                                 3, 1e-9, 1e9)},
          .working_copies = 5,
          .run = Run};
}

}  // namespace isoclass
