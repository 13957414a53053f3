// near_miss and focused_under, which rank rows by their distances to rows of other classes.

#include <algorithm>

#include "core/base/status.h"
#include "core/job/warning.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/under/ranking.h"
#include "core/samplers/under/selection.h"

namespace isoclass {
namespace {

absl::StatusOr<RowMask> FarthestOfShortlist(StepContext& step, const Target& target,
                                            const Points& minority) {
  const auto [label, count] = target;
  const std::span<const RowId> rows = step.RowsOf(label);
  const Metric& metric = step.metric();
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k,
                            step.NeighborCount("n_neighbors", minority.size(), label));
  ISOCLASS_ASSIGN_OR_RETURN(const size_t each,
                            step.NeighborCount("n_neighbors_ver3", rows.size(), label));
  const PointSource members(metric, step.data().features, rows);
  const ReferenceSearch in_class(members, {}, minority.size(), step.monitor());
  ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest, in_class.Nearest(minority, each));
  RowMask listed(rows.size());
  for (const Match& match : nearest.all) listed[match.row] = 1;
  const std::vector<RowId> shortlist = RowsIn(listed);
  if (shortlist.size() < count) {
    ISOCLASS_RETURN_IF_ERROR(
        step.Warn(warning_code::kCountNotMet, label,
                  absl::StrCat("keeps ", shortlist.size(), " rows rather than ", count,
                               ", as no more are near the minority")));
    return listed;
  }
  const Ranking ranking{metric, step.monitor(), minority, members.load(shortlist), k, count};
  std::vector<double> scores(shortlist.size());
  const ReferenceSearch search({metric, minority}, {}, shortlist.size(), step.monitor());
  ISOCLASS_RETURN_IF_ERROR(ranking.ScoreNearest(search, AllRows(shortlist.size()), scores));
  for (double& score : scores) score = -score;
  const RowMask farthest = KeepLowest(scores, count);
  for (size_t i = 0; i < shortlist.size(); ++i) listed[shortlist[i]] = farthest[i];
  return listed;
}

Ranking RankingOf(StepContext& step, const Target& target, const Points& references, size_t k) {
  return {step.metric(),
          step.monitor(),
          references,
          step.metric().Load(step.data().features, step.RowsOf(target.label)),
          k,
          target.size};
}

Points MinorityPoints(StepContext& step) {
  return step.metric().Load(step.data().features, step.RowsOf(step.Minority()));
}

absl::StatusOr<Ranking> AgainstMinority(StepContext& step, const Target& target,
                                        const Points& minority) {
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k,
                            step.NeighborCount("n_neighbors", minority.size(), target.label));
  return RankingOf(step, target, minority, k);
}

absl::StatusOr<std::vector<double>> ScoresOf(const Ranking& ranking, size_t version) {
  return version == 1 ? ranking.ToNearest() : ranking.ToFarthest();
}

absl::StatusOr<Outcome> RunNearMiss(StepContext& step) {
  const Points minority = MinorityPoints(step);
  const size_t version = step.arguments().Count("version");
  return ShrinkEachClass(step, [&](const Target& target, Outcome&) -> absl::StatusOr<RowMask> {
    if (version == 3) return FarthestOfShortlist(step, target, minority);
    ISOCLASS_ASSIGN_OR_RETURN(const Ranking ranking, AgainstMinority(step, target, minority));
    ISOCLASS_ASSIGN_OR_RETURN(const auto scores, ScoresOf(ranking, version));
    return KeepLowest(scores, target.size);
  });
}

// The rows of an excerpt that could be among those that stay.
absl::StatusOr<Scores> ScoreNearMiss(StepContext& step) {
  const Points minority = MinorityPoints(step);
  Scores best;
  for (const Target& target : step.targets()) {
    const std::span<const RowId> rows = step.RowsOf(target.label);
    const size_t count = std::min(target.size, rows.size());
    if (count == 0 || target.size == step.SizeOf(target.label)) continue;
    ISOCLASS_ASSIGN_OR_RETURN(const Ranking ranking,
                              AgainstMinority(step, {target.label, count}, minority));
    ISOCLASS_ASSIGN_OR_RETURN(const auto scores,
                              ScoresOf(ranking, step.arguments().Count("version")));
    for (const RowId i : RowsIn(KeepLowest(scores, count))) {
      best.rows.push_back(rows[i]);
      best.values.push_back(scores[i]);
    }
  }
  return best;
}

absl::StatusOr<Outcome> RunFocused(StepContext& step) {
  return ShrinkEachClass(step, [&](const Target& target, Outcome&) -> absl::StatusOr<RowMask> {
    const Points others = step.metric().Load(step.data().features, step.RowsNotOf(target.label));
    ISOCLASS_ASSIGN_OR_RETURN(const auto scores, RankingOf(step, target, others, 1).ToNearest());
    return KeepLowest(scores, target.size);
  });
}

}  // namespace

Method methods::NearMiss() {
  return {
      .name = "near_miss",
      .summary = "Keeps the rows that are nearest to the minority.",
      .citation = "Mani and Zhang 2003",
      .notes = "Version 3 may find too few rows, which is a warning.",
      .direction = Direction::kUnder,
      .parameters =
          {Parameter::Integer(
               "version",
               "1 ranks by the mean distance to the nearest minority rows, and 2 to the farthest; "
               "3 shortlists the rows around each minority row and keeps the farthest of them.",
               1, 1, 3),
           Parameter::Neighbors("n_neighbors", "Minority rows in that mean.", 3),
           Parameter::Neighbors("n_neighbors_ver3",
                                "Rows that each minority row shortlists in version 3.", 3)},
      .division = {.way = Way::kRank,
                   .neighbors = {"n_neighbors"},
                   .only_with = {"version", {"1", "2"}},
                   .score = ScoreNearMiss},
      .run = RunNearMiss};
}

Method methods::FocusedUnder() {
  return {.name = "focused_under",
          .summary = "Keeps the rows that are nearest to any other class.",
          .citation = "Japkowicz 2000",
          .notes = "The idea is the paper's; the rule is ours.",
          .direction = Direction::kUnder,
          .run = RunFocused};
}

}  // namespace isoclass
