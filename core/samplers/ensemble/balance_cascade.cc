// BalanceCascade (Liu, Wu and Zhou 2009): rows that one subset already classifies correctly are not
// drawn for the next.

#include <algorithm>

#include "core/base/status.h"
#include "core/models/folds.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/ensemble/subset_method.h"
#include "core/samplers/vote.h"
#include "core/table/dataset.h"

namespace isoclass {
namespace {

constexpr size_t kFolds = 3;
constexpr size_t kVoters = 5;

// Marks in `easy` the rows of `subset` whose nearest rows in its other folds vote for their class.
absl::Status MarkEasyRows(const SubsetContext& context, const Metric& metric,
                          std::span<const RowId> subset, const Random& random, RowMask& easy) {
  const Dataset& data = context.data;
  const std::vector<int32_t> folds = StratifiedFolds(Pick(data.labels, subset), kFolds, random);
  Monitor quiet(context.monitor.stop_token());
  for (int32_t fold = 0; std::cmp_less(fold, kFolds); ++fold) {
    const std::vector<RowId> voters =
        Pick(subset, RowsWhere(subset.size(), [&](RowId i) { return folds[i] != fold; }));
    const std::vector<RowId> judged =
        Pick(subset, RowsWhere(subset.size(), [&](RowId i) { return folds[i] == fold; }));
    if (voters.empty() || judged.empty()) continue;
    const Points points = metric.Load(data.features, voters);
    const ReferenceSearch search({metric, points}, {}, judged.size(), quiet);
    ISOCLASS_ASSIGN_OR_RETURN(
        const Matches nearest,
        search.Nearest(metric.Load(data.features, judged), std::min(kVoters, voters.size())));
    std::vector<ClassId> votes(nearest.k);
    for (size_t i = 0; i < judged.size(); ++i) {
      std::ranges::transform(nearest[i], votes.begin(),
                             [&](Match match) { return data.labels[voters[match.row]]; });
      easy[judged[i]] = Winner(std::span(votes)) == data.labels[judged[i]] ? 1 : 0;
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Subsets> Draw(const SubsetContext& context) {
  const size_t most = context.arguments.Count("max_subsets");
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Target> targets, context.TargetsAt(context.sizes));
  const size_t rows = RowsLeft(context.sizes, targets);
  if (rows == 0) return Invalid("sampling_strategy leaves no rows");
  ISOCLASS_RETURN_IF_ERROR(context.Expect(most, rows));
  const size_t row_bytes = (3 * sizeof(double) * context.data.features.columns.size()) + 384;
  ISOCLASS_RETURN_IF_ERROR(
      context.memory.Claim(static_cast<double>(rows * row_bytes), "its neighbour search"));
  ISOCLASS_ASSIGN_OR_RETURN(const Metric metric, Metric::Fit(context.data, context.scale));

  Pools pools = PoolsOf(context);
  RowMask easy(context.data.rows());
  Subsets subsets;
  const auto has_enough = [&](Target target) { return pools[target.label].size() >= target.size; };
  for (size_t i = 0; i < most && std::ranges::all_of(targets, has_enough); ++i) {
    const Random random = context.random.Fork(i);
    const std::vector<RowId> subset = DrawFrom(pools, targets, /*replacement=*/false, random);
    subsets.Add(subset);
    ISOCLASS_RETURN_IF_ERROR(MarkEasyRows(context, metric, subset, random.Fork(kMaxClasses), easy));
    for (const Target& target : targets) {
      std::erase_if(pools[target.label], [&](RowId row) { return easy[row] != 0; });
    }
    context.monitor.Advance(1);
  }
  return subsets;
}

}  // namespace

SubsetMethod subset_methods::BalanceCascade() {
  return {.name = "balance_cascade",
          .parameters = {SubsetCountParameter("max_subsets", 50)},
          .reads_features = true,
          .draw = Draw};
}

}  // namespace isoclass
