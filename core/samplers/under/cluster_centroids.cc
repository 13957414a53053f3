#include "core/base/status.h"
#include "core/job/warning.h"
#include "core/models/coordinates.h"
#include "core/models/kmeans.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/under/selection.h"

namespace isoclass {
namespace {

// Returns which rows of the class stay, and adds the rest of the `target` to `outcome`.
absl::StatusOr<RowMask> ReplaceByCentres(StepContext& step, const Target& target,
                                         Outcome& outcome) {
  const Metric metric = step.metric().NumbersOnly();
  const std::span<const RowId> rows = step.RowsOf(target.label);
  const Points points = metric.Load(step.data().features, rows);
  ISOCLASS_ASSIGN_OR_RETURN(
      Clustering fitted,
      KMeans(metric, points, target.size, step.RandomFor(target.label), step.monitor()));
  const auto clustering = std::make_shared<const Clustering>(std::move(fitted));

  // For each of the rows to come, the nearest real one.
  std::vector<RowId> nearest;
  if (clustering->size() == target.size) {
    const ReferenceSearch search({metric, points}, {}, target.size, step.monitor());
    ISOCLASS_ASSIGN_OR_RETURN(const Matches matches, search.Nearest(clustering->centres, 1));
    for (const Match& match : matches.all) nearest.push_back(match.row);
  } else {
    // Every row is at a centre. Repeats take different ones, whose categories may differ.
    ISOCLASS_RETURN_IF_ERROR(
        step.Warn(warning_code::kFewerClusters, target.label,
                  absl::StrCat("has only ", clustering->size(),
                               " distinct rows of numbers, so centres repeat")));
    const RowsByCode members(clustering->clusters, clustering->size());
    for (size_t i = 0; i < target.size; ++i) {
      const std::span<const RowId> equal = members[i % clustering->size()];
      nearest.push_back(equal[i / clustering->size() % equal.size()]);
    }
  }

  RowMask stays(rows.size());
  const bool soft = step.arguments().Choice("voting") == "soft";
  // A real row that is chosen stays, and only its repeats are added.
  if (!soft) std::erase_if(nearest, [&](RowId row) { return std::exchange(stays[row], 1) == 0; });
  NewRows added = CopiesOf(std::make_shared<Dataset>(step.data().Take(Pick(rows, nearest))),
                           AllRows(nearest.size()), target.label);
  if (soft && clustering->size() == target.size) {
    added.model_columns = Coordinates(metric).Columns();
    added.model = [clustering](const Origin& origin, Random&, std::span<double> out) {
      std::copy_n(clustering->centres[origin.parent].numbers, out.size(), out.begin());
    };
  }
  outcome.added.push_back(std::move(added));
  return stays;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  return ShrinkEachClass(step, [&](const Target& target, Outcome& outcome) {
    return ReplaceByCentres(step, target, outcome);
  });
}

}  // namespace

Method methods::ClusterCentroids() {
  return {.name = "cluster_centroids",
          .summary = "Replaces a class by the centres of its k-means clusters.",
          .notes =
              "Clusters see the numeric features. A centre is an added row; its parent, which "
              "gives its categories and nulls, is the nearest real row.",
          .direction = Direction::kUnder,
          .parameters = {Parameter::Choice(
              "voting", "Use the centres, or the real row nearest to each.", {"soft", "hard"})},
          .working_copies = 3,
          .run = Run};
}

}  // namespace isoclass
