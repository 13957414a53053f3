#include "core/models/kmeans.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/neighbors/reference_search.h"

namespace isoclass {
namespace {

constexpr size_t kMaxSteps = 300;
// Screening pays only against more centres than this.
constexpr size_t kFewCentres = 12;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Moves each of `movers` to the nearest of the `candidates` centres, if that is strictly nearer
// than its own.
absl::Status MoveToNearer(const Metric& metric, const Points& points, std::span<const RowId> movers,
                          std::span<const RowId> candidates, Clustering& state, Monitor& monitor) {
  if (movers.empty() || candidates.empty()) return absl::OkStatus();
  const Points centres = state.centres.Take(candidates);
  const auto offer = [&](RowId point, size_t centre, double distance) {
    if (distance >= state.distances[point]) return;
    state.distances[point] = distance;
    state.clusters[point] = candidates[centre];
  };
  if (centres.size() <= kFewCentres) {
    // These stay in the first cache while each centre is measured.
    const size_t block_size = RoundUp(DivideUp(2048, points.number_width() + 8), 4);
    ParallelBlocks(movers.size(),
                   RoundUp(DivideUp(points.PointsPerTask(), centres.size()), block_size),
                   [&](size_t begin, size_t end) {
                     std::vector<double> distances(block_size);
                     for (; begin < end; begin += block_size) {
                       const auto block = movers.subspan(begin, std::min(block_size, end - begin));
                       for (size_t c = 0; c < centres.size(); ++c) {
                         metric.Distances(centres[c], points, block, distances.data());
                         for (size_t i = 0; i < block.size(); ++i) offer(block[i], c, distances[i]);
                       }
                     }
                   });
    return monitor.Check();
  }
  std::vector<double> limits(movers.size());
  for (size_t i = 0; i < movers.size(); ++i)
    limits[i] = std::nextafter(state.distances[movers[i]], -1);
  const ReferenceSearch search({metric, centres}, {}, movers.size(), monitor);
  ISOCLASS_ASSIGN_OR_RETURN(const Matches found,
                            search.Nearest(points, {.queries = movers, .limits = limits}));
  for (size_t i = 0; i < movers.size(); ++i) {
    if (const Match match = found.all[i]; match.row != kNoRow)
      offer(movers[i], match.row, match.distance);
  }
  return absl::OkStatus();
}

// k-means++ draws each centre with the square of its distance to those before. Rather than update
// every distance after every draw, this draws by distances that are out of date, and so too large,
// and accepts by the ratio of the true one, which gives the same distribution.
absl::StatusOr<Clustering> Seed(const Metric& metric, const Points& points, size_t k, Random random,
                                Monitor& monitor) {
  const std::vector<RowId> all = AllRows(points.size());
  Clustering state{.centres = metric.Allocate(k),
                   .clusters = std::vector<int32_t>(points.size()),
                   .distances = std::vector<double>(points.size(), kInfinity)};
  state.centres.Set(0, points[random.Below(points.size())]);
  std::vector<RowId> recent = {0};
  std::vector<double> ends(points.size());
  size_t count = 1;
  while (!recent.empty()) {
    ISOCLASS_RETURN_IF_ERROR(MoveToNearer(metric, points, all, recent, state, monitor));
    recent.clear();
    std::partial_sum(state.distances.begin(), state.distances.end(), ends.begin());
    constexpr size_t kMaxRecent = 1024;
    for (size_t draws = std::min(2 * count, kMaxRecent); draws > 0 && count < k && ends.back() > 0;
         --draws) {
      const size_t point =
          std::lower_bound(ends.begin(), ends.end() - 1, (1 - random.Uniform()) * ends.back()) -
          ends.begin();
      const double needed = random.Uniform() * state.distances[point];
      const auto too_near = [&](RowId c) {
        return metric.Between(points[point], state.centres[c]) <= needed;
      };
      if (state.distances[point] == 0 || std::ranges::any_of(recent, too_near)) continue;
      state.centres.Set(count, points[point]);
      recent.push_back(static_cast<RowId>(count++));
    }
  }
  state.centres = state.centres.Take(AllRows(count));
  return state;
}

// Moves each centre whose members changed to their mean, and updates their distances.
void Recentre(const Metric& metric, const Points& points, const RowsByCode& members,
              std::span<const RowId> changed, Clustering& state) {
  const size_t width = points.number_width();
  ParallelEach(changed.size(), [&](size_t i) {
    const std::span<const RowId> rows = members[changed[i]];
    if (rows.empty()) return;
    // About a member, so that the mean of equal points is exactly that point.
    const double* origin = points[rows.front()].numbers;
    std::vector<double> sums(width);
    for (const RowId row : rows) {
      const double* numbers = points[row].numbers;
      for (size_t j = 0; j < width; ++j) sums[j] += numbers[j] - origin[j];
    }
    double* centre = state.centres.mutable_numbers(changed[i]);
    for (size_t j = 0; j < width; ++j)
      centre[j] = origin[j] + (sums[j] / static_cast<double>(rows.size()));
    ParallelBlocks(rows.size(), points.PointsPerTask(), [&](size_t begin, size_t end) {
      const std::span<const RowId> block = rows.subspan(begin, end - begin);
      const auto distances = metric.Distances(state.centres[changed[i]], points, block);
      for (size_t at = 0; at < block.size(); ++at) state.distances[block[at]] = distances[at];
    });
  });
}

// For each centre, a distance within which none of the other `moved` centres can take its points:
// half way to the nearest of them, and so a quarter of the square.
absl::StatusOr<std::vector<double>> SafeDistances(const Metric& metric, const Points& centres,
                                                  std::span<const RowId> moved, Monitor& monitor) {
  constexpr double kJustUnderAQuarter = 0.249'999;
  std::vector<double> safe(centres.size());
  if (centres.size() <= kFewCentres) return safe;
  const Points rivals = centres.Take(moved);
  const ReferenceSearch search({metric, rivals}, {}, centres.size(), monitor);
  ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest,
                            search.Nearest(centres, std::min<size_t>(2, moved.size())));
  for (size_t c = 0; c < centres.size(); ++c) {
    const bool is_itself = std::cmp_equal(moved[nearest[c].front().row], c);
    safe[c] = kJustUnderAQuarter * (is_itself ? nearest[c].back() : nearest[c].front()).distance;
  }
  return safe;
}

// Gives each empty cluster the point that is farthest from its centre, among those with company.
void FillEmptyClusters(const Points& points, Clustering& state) {
  std::vector<size_t> sizes(state.size());
  for (const int32_t cluster : state.clusters) ++sizes[cluster];
  for (size_t empty = 0; empty < sizes.size(); ++empty) {
    if (sizes[empty] > 0) continue;
    const RowId point = std::ranges::max(AllRows(points.size()), {}, [&](RowId row) {
      return sizes[state.clusters[row]] > 1 ? state.distances[row] : -1;
    });
    --sizes[state.clusters[point]];
    state.clusters[point] = static_cast<int32_t>(empty);
    state.centres.Set(empty, points[point]);
    state.distances[point] = 0;
  }
}

}  // namespace

absl::StatusOr<Clustering> KMeans(const Metric& metric, const Points& points, size_t k,
                                  Random random, Monitor& monitor, size_t settled) {
  ISOCLASS_ASSIGN_OR_RETURN(Clustering state,
                            Seed(metric, points, std::min(k, points.size()), random, monitor));
  const std::vector<RowId> all_centres = AllRows(state.size());
  RowMask has_changed(state.size(), 1);
  for (size_t step = 0; step < kMaxSteps; ++step) {
    const std::vector<RowId> changed = RowsIn(has_changed);
    const RowsByCode members(state.clusters, state.size());
    const std::vector<double> distances_before = state.distances;
    const std::vector<int32_t> before = state.clusters;
    Recentre(metric, points, members, changed, state);

    // A point whose centre came no farther can be taken only by one that has just moved.
    std::vector<RowId> farther;
    std::vector<RowId> no_farther;
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<double> safe,
                              SafeDistances(metric, state.centres, changed, monitor));
    const auto sort_out = [&](RowId row) {
      if (state.distances[row] > distances_before[row]) {
        farther.push_back(row);
      } else if (state.distances[row] >= safe[state.clusters[row]]) {
        no_farther.push_back(row);
      }
    };
    // A search likes near points together, and a plain loop likes memory order.
    if (state.size() > kFewCentres) {
      for (const RowId centre : all_centres) std::ranges::for_each(members[centre], sort_out);
    } else {
      std::ranges::for_each(AllRows(points.size()), sort_out);
    }
    ISOCLASS_RETURN_IF_ERROR(MoveToNearer(metric, points, farther, all_centres, state, monitor));
    ISOCLASS_RETURN_IF_ERROR(MoveToNearer(metric, points, no_farther, changed, state, monitor));
    FillEmptyClusters(points, state);

    std::ranges::fill(has_changed, 0);
    size_t moves = 0;
    for (size_t row = 0; row < before.size(); ++row) {
      if (before[row] == state.clusters[row]) continue;
      has_changed[before[row]] = has_changed[state.clusters[row]] = 1;
      ++moves;
    }
    if (moves <= settled) break;
  }
  return state;
}

absl::StatusOr<Clustering> AssignToCentres(const Metric& metric, const Points& points,
                                           Points centres, Monitor& monitor) {
  Clustering state{.centres = std::move(centres),
                   .clusters = std::vector<int32_t>(points.size()),
                   .distances = std::vector<double>(points.size(), kInfinity)};
  ISOCLASS_RETURN_IF_ERROR(
      MoveToNearer(metric, points, AllRows(points.size()), AllRows(state.size()), state, monitor));
  return state;
}

}  // namespace isoclass
