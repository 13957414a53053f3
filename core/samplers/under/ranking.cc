#include "core/samplers/under/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/samplers/under/selection.h"

namespace isoclass {
namespace {

double Highest(std::span<const double> scores, const RowMask& among) {
  return std::ranges::max(Pick(scores, RowsIn(among)));
}

// The references that are most often the farthest from a sample of rows, then the others.
Points OutermostFirst(const Ranking& ranking) {
  const Points& references = ranking.references;
  std::vector<double> extremity(references.size());
  std::vector<RowId> order = AllRows(references.size());
  for (size_t row = 0; row < ranking.rows.size(); row += DivideUp(ranking.rows.size(), 128)) {
    const auto distances = ranking.metric.Distances(ranking.rows[row], references, order);
    const double greatest = std::ranges::max(distances);
    for (size_t i = 0; i < distances.size() && greatest > 0; ++i)
      extremity[i] = std::max(extremity[i], distances[i] / greatest);
  }
  std::ranges::stable_sort(order, std::greater(), [&](RowId i) { return extremity[i]; });
  return references.Take(order);
}

// Writes sums of distances to the k farthest references, or for a row whose sum is above `bound`
// any value that is.
struct FarthestSums {
  // Among the given references alone.
  void Scan(std::span<const RowId> rows, std::span<const RowId> among) const {
    ParallelBlocks(rows.size(), 64, [&](size_t begin, size_t end) {
      std::vector<double> farthest;
      for (size_t i = begin; i < end && !ranking.monitor.cancelled(); ++i) {
        scores[rows[i]] = SumFor(ranking.rows[rows[i]], among, farthest);
      }
    });
  }

  // The same result. Rows that lie close together share their farthest references, so as the rows
  // are halved, ever fewer references have to be measured.
  void Divide(std::span<RowId> rows, std::span<const RowId> among) const {
    if (rows.size() <= 16 || among.size() <= 16 * ranking.k || ranking.monitor.cancelled()) {
      Scan(rows, among);
      return;
    }
    const size_t half = rows.size() / 2;
    PartitionLengthwise(rows, half);
    const Point centre = ranking.rows[rows[half]];
    const double radius = std::sqrt(std::ranges::max(metric.Distances(centre, ranking.rows, rows)));
    const std::vector<double> distances = metric.Distances(centre, references, among);
    std::vector<double> farthest(ranking.k);
    std::ranges::partial_sort_copy(distances, farthest, std::greater());
    // A reference that is nearer to the centre than this is among no row's k farthest.
    const double inner = std::max(0.0, (0.999999 * std::sqrt(farthest.back())) - (2 * radius));
    const std::vector<RowId> left = Pick(
        among, RowsWhere(among.size(), [&](RowId i) { return distances[i] >= inner * inner; }));
    ParallelPair([&] { Divide(rows.first(half), left); },
                 [&] { Divide(rows.subspan(half), left); });
  }

  double SumFor(Point row, std::span<const RowId> among, std::vector<double>& farthest) const {
    farthest.assign(ranking.k, 0);
    double sum = 0;
    std::array<double, 16> next;
    for (size_t i = 0; i < among.size() && sum <= bound; ++i) {
      if (i % next.size() == 0) {
        metric.Distances(row, references, among.subspan(i, std::min(next.size(), among.size() - i)),
                         next.data());
      }
      const double distance = next[i % next.size()];
      if (distance <= farthest.front()) continue;
      farthest.front() = distance;
      std::rotate(farthest.begin(), farthest.begin() + 1,
                  std::upper_bound(farthest.begin() + 1, farthest.end(), distance));
      sum = 0;
      for (const double far : farthest) sum += std::sqrt(far);
    }
    return sum;
  }

  // Along the line between two rows that are far apart.
  void PartitionLengthwise(std::span<RowId> rows, size_t middle) const {
    const auto from_far_end = [&](const std::vector<double>& distances) {
      const RowId end = rows[std::ranges::max_element(distances) - distances.begin()];
      return metric.Distances(ranking.rows[end], ranking.rows, rows);
    };
    const auto from_one =
        from_far_end(metric.Distances(ranking.rows[rows.front()], ranking.rows, rows));
    const auto from_other = from_far_end(from_one);
    std::vector<RowId> order = AllRows(rows.size());
    std::ranges::nth_element(order, order.begin() + static_cast<ptrdiff_t>(middle), {},
                             [&](RowId i) { return from_one[i] - from_other[i]; });
    std::ranges::copy(Pick(rows, order), rows.begin());
  }

  const Ranking& ranking;
  const Metric& metric;
  const Points& references;
  std::vector<double>& scores;
  double bound = kUnranked;
};

}  // namespace

absl::Status Ranking::ScoreNearest(const ReferenceSearch& search, std::span<const RowId> queries,
                                   std::vector<double>& scores) const {
  ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest,
                            search.Nearest(rows, {.queries = queries, .k = k}));
  for (size_t i = 0; i < queries.size(); ++i) {
    scores[queries[i]] = 0;
    for (const Match& match : nearest[i]) scores[queries[i]] += std::sqrt(match.distance);
  }
  return absl::OkStatus();
}

// A sample bounds the score that a row needs, and a row without any reference within a k-th of that
// cannot have it, which a search finds out quickly.
absl::StatusOr<std::vector<double>> Ranking::ToNearest() const {
  const size_t size = rows.size();
  const ReferenceSearch search({metric, references}, {}, size, monitor);
  const auto stride =
      static_cast<RowId>(std::sqrt(static_cast<double>(size) / static_cast<double>(count)));
  std::vector<double> scores(size, kUnranked);
  ISOCLASS_RETURN_IF_ERROR(
      ScoreNearest(search, RowsWhere(size, [&](RowId row) { return row % stride == 0; }), scores));
  const double reach =
      1.000001 * Highest(scores, KeepLowest(scores, count)) / static_cast<double>(k);
  const std::vector<RowId> rest = RowsWhere(size, [&](RowId row) { return row % stride != 0; });
  ISOCLASS_ASSIGN_OR_RETURN(const Matches any,
                            search.Nearest(rows, {.queries = rest,
                                                  .limits = std::vector(rest.size(), reach * reach),
                                                  .any_will_do = true}));
  const std::vector<RowId> hopeful =
      Pick(rest, RowsWhere(rest.size(), [&](RowId i) { return any.all[i].row != kNoRow; }));
  ISOCLASS_RETURN_IF_ERROR(ScoreNearest(search, hopeful, scores));
  return scores;
}

// Some references already give a lower bound on a row's score. The rows with the best bounds are
// scored in full, and every other row is dropped as soon as it passes the worst of those.
absl::StatusOr<std::vector<double>> Ranking::ToFarthest() const {
  const Points ordered = OutermostFirst(*this);
  const std::vector<RowId> all = AllRows(ordered.size());
  const std::span<const RowId> few = std::span(all).first(std::min(all.size(), 16 + (4 * k)));
  std::vector<double> scores(rows.size());
  FarthestSums sums{*this, metric, ordered, scores};
  sums.Scan(AllRows(scores.size()), few);
  const RowMask likely = KeepLowest(scores, count);
  std::vector<RowId> open = RowsIn(likely);
  sums.Divide(open, all);

  sums.bound = Highest(scores, likely);
  const auto is_open = [&](RowId row) { return likely[row] == 0 && scores[row] <= sums.bound; };
  // Most fall out early, for less than dividing them would cost.
  sums.Scan(RowsWhere(scores.size(), is_open),
            std::span(all).first(std::max(few.size(), all.size() / 16)));
  open = RowsWhere(scores.size(), is_open);
  sums.Divide(open, all);
  ISOCLASS_RETURN_IF_ERROR(monitor.Check());
  return scores;
}

}  // namespace isoclass
