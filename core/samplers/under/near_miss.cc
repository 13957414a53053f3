// near_miss and focused_under, which rank rows by their distances to rows of other classes.

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/job/warning.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/under/selection.h"

namespace isoclass {
namespace {

constexpr double kUnranked = std::numeric_limits<double>::infinity();

// Ranks the rows of one class by the sum of their distances to k of the `references`. Only the
// lowest `count` scores need be exact.
struct Ranking {
  // Writes the sum for the k nearest to scores[row].
  absl::Status ScoreNearest(const ReferenceSearch& search, std::span<const RowId> queries,
                            std::vector<double>& scores) const {
    ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest,
                              search.Nearest(rows, {.queries = queries, .k = k}));
    for (size_t i = 0; i < queries.size(); ++i) {
      scores[queries[i]] = 0;
      for (const Match& match : nearest[i]) scores[queries[i]] += std::sqrt(match.distance);
    }
    return absl::OkStatus();
  }

  // The sum for the k farthest among the first `considered` references, or any value above `bound`
  // if it is above that.
  double ScoreFarthest(RowId row, const Points& ordered, size_t considered, double bound,
                       std::vector<double>& farthest) const {
    farthest.assign(k, 0);
    double sum = 0;
    for (size_t i = 0; i < considered && sum <= bound; ++i) {
      const double distance = metric.Between(rows[row], ordered[i]);
      if (distance <= farthest.front()) continue;
      farthest.front() = distance;
      std::rotate(farthest.begin(), farthest.begin() + 1,
                  std::upper_bound(farthest.begin() + 1, farthest.end(), distance));
      sum = 0;
      for (const double far : farthest) sum += std::sqrt(far);
    }
    return sum;
  }

  const Metric& metric;
  Monitor& monitor;
  const Points& references;
  Points rows;
  size_t k;
  // How many rows are to stay.
  size_t count;
};

double Highest(std::span<const double> scores, const RowMask& among) {
  return std::ranges::max(Pick(scores, RowsIn(among)));
}

// A sample bounds the score that a row needs, and a row without any reference within a k-th of that
// cannot have it, which a search finds out quickly.
absl::StatusOr<std::vector<double>> NearestToNearest(const Ranking& ranking) {
  const size_t size = ranking.rows.size();
  const ReferenceSearch search({ranking.metric, ranking.references}, {}, size, ranking.monitor);
  const auto stride =
      static_cast<RowId>(std::sqrt(static_cast<double>(size) / static_cast<double>(ranking.count)));
  std::vector<double> scores(size, kUnranked);
  ISOCLASS_RETURN_IF_ERROR(ranking.ScoreNearest(
      search, RowsWhere(size, [&](RowId row) { return row % stride == 0; }), scores));
  const double reach = 1.000001 * Highest(scores, KeepLowest(scores, ranking.count)) /
                       static_cast<double>(ranking.k);
  const std::vector<RowId> rest = RowsWhere(size, [&](RowId row) { return row % stride != 0; });
  ISOCLASS_ASSIGN_OR_RETURN(
      const Matches any,
      search.Nearest(ranking.rows, {.queries = rest,
                                    .limits = std::vector(rest.size(), reach * reach),
                                    .any_will_do = true}));
  const std::vector<RowId> hopeful =
      Pick(rest, RowsWhere(rest.size(), [&](RowId i) { return any.all[i].row != kNoRow; }));
  ISOCLASS_RETURN_IF_ERROR(ranking.ScoreNearest(search, hopeful, scores));
  return scores;
}

// The references that are most often the farthest from a sample of rows, then the others.
Points OutermostFirst(const Ranking& ranking) {
  const Points& references = ranking.references;
  std::vector<double> extremity(references.size());
  std::vector<double> distances(references.size());
  for (size_t row = 0; row < ranking.rows.size(); row += DivideUp(ranking.rows.size(), 128)) {
    for (size_t i = 0; i < distances.size(); ++i)
      distances[i] = ranking.metric.Between(ranking.rows[row], references[i]);
    const double greatest = std::ranges::max(distances);
    for (size_t i = 0; i < distances.size() && greatest > 0; ++i)
      extremity[i] = std::max(extremity[i], distances[i] / greatest);
  }
  std::vector<RowId> order = AllRows(references.size());
  std::ranges::stable_sort(order, std::greater(), [&](RowId i) { return extremity[i]; });
  return references.Take(order);
}

// The references by falling distance from one row, which bounds their distance from any other.
class Shells {
 public:
  Shells(const Ranking& ranking, RowId centre) : ranking_(ranking), centre_(ranking.rows[centre]) {
    std::vector<double> radii(ranking.references.size());
    for (size_t i = 0; i < radii.size(); ++i) radii[i] = RadiusOf(ranking.references[i]);
    std::vector<RowId> order = AllRows(radii.size());
    std::ranges::sort(order, std::greater(), [&](RowId i) { return radii[i]; });
    points_ = ranking.references.Take(order);
    radii_ = Pick(radii, order);
  }

  // The row's whole score, from only the references that could be among its farthest.
  double Score(RowId row, std::vector<double>& farthest) const {
    ranking_.ScoreFarthest(row, points_, std::min(points_.size(), 16 + ranking_.k), kUnranked,
                           farthest);
    const double inner = (0.999999 * std::sqrt(farthest.front())) - RadiusOf(ranking_.rows[row]);
    const size_t outside = std::ranges::upper_bound(radii_, inner, std::greater()) - radii_.begin();
    return ranking_.ScoreFarthest(row, points_, outside, kUnranked, farthest);
  }

 private:
  double RadiusOf(Point point) const { return std::sqrt(ranking_.metric.Between(centre_, point)); }

  const Ranking& ranking_;
  Point centre_;
  Points points_;
  std::vector<double> radii_;
};

// Some references already give a lower bound on a row's score. The rows with the best bounds are
// scored in full, and every other row is dropped as soon as it passes the worst of those.
absl::StatusOr<std::vector<double>> NearestToFarthest(const Ranking& ranking) {
  const Points ordered = OutermostFirst(ranking);
  std::vector<double> scores(ranking.rows.size());
  const auto score = [&](std::span<const RowId> rows, const auto& score_of) {
    ParallelBlocks(rows.size(), 64, [&](size_t begin, size_t end) {
      std::vector<double> farthest;
      for (size_t i = begin; i < end && !ranking.monitor.cancelled(); ++i)
        scores[rows[i]] = score_of(rows[i], farthest);
    });
  };
  const size_t few = std::min(ordered.size(), 16 + (4 * ranking.k));
  score(AllRows(scores.size()), [&](RowId row, std::vector<double>& farthest) {
    return ranking.ScoreFarthest(row, ordered, few, kUnranked, farthest);
  });
  const RowMask likely = KeepLowest(scores, ranking.count);
  const Shells shells(ranking,
                      static_cast<RowId>(std::ranges::min_element(scores) - scores.begin()));
  score(RowsIn(likely), std::bind_front(&Shells::Score, &shells));
  const double bound = Highest(scores, likely);
  score(
      RowsWhere(scores.size(), [&](RowId row) { return likely[row] == 0 && scores[row] <= bound; }),
      [&](RowId row, std::vector<double>& farthest) {
        return ranking.ScoreFarthest(row, ordered, ordered.size(), bound, farthest);
      });
  ISOCLASS_RETURN_IF_ERROR(ranking.monitor.Check());
  return scores;
}

absl::StatusOr<RowMask> FarthestOfShortlist(StepContext& step, ClassId label,
                                            const Ranking& ranking) {
  const size_t size = ranking.rows.size();
  ISOCLASS_ASSIGN_OR_RETURN(const size_t each, step.NeighborCount("n_neighbors_ver3", size, label));
  const ReferenceSearch in_class({ranking.metric, ranking.rows}, {}, ranking.references.size(),
                                 ranking.monitor);
  ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest, in_class.Nearest(ranking.references, each));
  RowMask listed(size);
  for (const Match& match : nearest.all) listed[match.row] = 1;
  const std::vector<RowId> shortlist = RowsIn(listed);
  if (shortlist.size() < ranking.count) {
    ISOCLASS_RETURN_IF_ERROR(
        step.Warn(warning_code::kCountNotMet, label,
                  absl::StrCat("keeps ", shortlist.size(), " rows rather than ", ranking.count,
                               ", as no more are near the minority")));
    return listed;
  }
  std::vector<double> scores(size, -kUnranked);
  const ReferenceSearch search({ranking.metric, ranking.references}, {}, shortlist.size(),
                               ranking.monitor);
  ISOCLASS_RETURN_IF_ERROR(ranking.ScoreNearest(search, shortlist, scores));
  for (double& score : scores) score = -score;
  return KeepLowest(scores, ranking.count);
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
  return version == 1 ? NearestToNearest(ranking) : NearestToFarthest(ranking);
}

absl::StatusOr<Outcome> RunNearMiss(StepContext& step) {
  const Points minority = MinorityPoints(step);
  const size_t version = step.arguments().Count("version");
  return ShrinkEachClass(step, [&](const Target& target, Outcome&) -> absl::StatusOr<RowMask> {
    ISOCLASS_ASSIGN_OR_RETURN(const Ranking ranking, AgainstMinority(step, target, minority));
    if (version == 3) return FarthestOfShortlist(step, target.label, ranking);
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
    ISOCLASS_ASSIGN_OR_RETURN(const auto scores,
                              NearestToNearest(RankingOf(step, target, others, 1)));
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
