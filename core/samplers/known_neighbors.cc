#include "core/samplers/known_neighbors.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/job/strategy.h"

namespace isoclass {

absl::StatusOr<KnownNeighbors> KnownNeighbors::Of(const Dataset& data,
                                                  std::span<const size_t> sizes, Scale scale,
                                                  Depth depth, Monitor& monitor) {
  KnownNeighbors known;
  if (depth.own == 0 && depth.any == 0) return known;
  ISOCLASS_ASSIGN_OR_RETURN(const Metric metric, Metric::Fit(data, scale));
  const ClassId largest = MajorityOf(sizes, sizes);
  std::optional<NeighborSearch> everyone;
  if (depth.any > 0) {
    everyone.emplace(PointSource(metric, data.features), data.labels, data.rows() - sizes[largest],
                     monitor);
  }
  const RowsByCode members(data.labels, sizes.size());
  known.classes_.resize(sizes.size());
  for (ClassId label = 0; label < sizes.size(); ++label) {
    if (label == largest || sizes[label] < 2) continue;
    OfClass& lists = known.classes_[label];
    if (depth.own > 0) {
      const Table pool = data.features.Take(members[label]);
      const NeighborSearch search({metric, pool}, {}, pool.rows, monitor);
      ISOCLASS_ASSIGN_OR_RETURN(
          lists.own, search.Nearest(AllRows(pool.rows), std::min(depth.own, pool.rows - 1)));
    }
    if (everyone) {
      lists.any_depth = std::min(depth.any, data.rows() - 1);
      ISOCLASS_ASSIGN_OR_RETURN(const NeighborLists nearest,
                                everyone->Nearest(members[label], lists.any_depth));
      lists.any_labels = Pick(data.labels, nearest.rows);
    }
  }
  return known;
}

std::optional<NeighborLists> KnownNeighbors::Own(ClassId label, std::span<const RowId> queries,
                                                 size_t k) const {
  if (classes_.empty() || k == 0 || k > classes_[label].own.k) return std::nullopt;
  NeighborLists lists{.k = k, .rows = std::vector<RowId>(queries.size() * k)};
  for (size_t i = 0; i < queries.size(); ++i) {
    std::ranges::copy(classes_[label].own[queries[i]].first(k), &lists.rows[i * k]);
  }
  return lists;
}

std::optional<std::vector<uint32_t>> KnownNeighbors::CountForeign(ClassId label, size_t k) const {
  if (classes_.empty() || k == 0 || k > classes_[label].any_depth) return std::nullopt;
  const OfClass& lists = classes_[label];
  std::vector<uint32_t> counts;
  for (size_t first = 0; first < lists.any_labels.size(); first += lists.any_depth) {
    const std::span<const ClassId> nearest = std::span(lists.any_labels).subspan(first, k);
    counts.push_back(static_cast<uint32_t>(k - std::ranges::count(nearest, label)));
  }
  return counts;
}

}  // namespace isoclass
