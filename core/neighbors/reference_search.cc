#include "core/neighbors/reference_search.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/neighbors/scan.h"

namespace isoclass {

class ReferenceSearch::Index {
 public:
  // Receives a started batch, and the position in the question of each of its queries.
  using Finish = absl::FunctionRef<void(QueryBatch&, std::span<const RowId>)>;

  Index(const PointSource& references, std::span<const ClassId> labels, size_t queries,
        Monitor& monitor)
      : space_(references, queries),
        tree_(space_, references, labels, AllRows(references.size), monitor),
        monitor_(monitor) {}

  void ScanTree(QueryBatch& batch) const { Scan(tree_, batch, monitor_); }

  absl::Status ForEachBatch(const Points& points, const Question& question, Finish finish) const {
    ISOCLASS_RETURN_IF_ERROR(monitor_.Check());
    const std::vector<RowId> order = NearOnesTogether(points, question.queries);
    monitor_.BeginPass(order.size());
    ParallelBlocks(
        order.size(), BatchSize(order.size(), question.k), [&](size_t begin, size_t end) {
          if (monitor_.cancelled()) return;
          const std::span<const RowId> positions = std::span(order).subspan(begin, end - begin);
          std::vector<uint32_t> chosen;
          for (const RowId position : positions) chosen.push_back(question.queries[position]);
          QueryBatch batch(space_, points, chosen, [&](uint32_t) { return question.label; });
          batch.ResetLists(question.k);
          for (size_t query = 0; query < batch.size(); ++query) {
            const Neighbor limit = question.limits.empty()
                                       ? Neighbor()
                                       : Neighbor::Limit(question.limits[positions[query]]);
            std::ranges::fill(batch.list(query), limit);
            if (limit.distance() < 0) continue;
            question.any_will_do ? batch.StartUntil(query, limit) : batch.Start(query);
          }
          finish(batch, positions);
          monitor_.Advance(batch.size());
        });
    return monitor_.Check();
  }

 private:
  // Positions in `queries`, by the leaf that each falls into. A small tree is in cache and mostly
  // visited by any batch, so there the order does not pay.
  std::vector<RowId> NearOnesTogether(const Points& points, std::span<const RowId> queries) const {
    const std::span<const uint32_t> all = tree_.distinct_points();
    if (all.size() < 8192 || queries.size() < 1024) return AllRows(queries.size());
    constexpr size_t kPlacesPerBucket = 32;
    const size_t width = space_.projection.width();
    std::vector<int32_t> buckets(queries.size());
    ParallelBlocks(queries.size(), 1024, [&](size_t begin, size_t end) {
      std::vector<Point> block;
      for (size_t i = begin; i < end; ++i) block.push_back(points[queries[i]]);
      Buffer<float> coordinates(block.size() * width);
      space_.projection.Apply(block, coordinates.data());
      for (size_t i = 0; i < block.size(); ++i) {
        const Node& home = tree_.HomeOf(&coordinates[i * width], block[i].codes);
        buckets[begin + i] =
            static_cast<int32_t>((home.leaf->points.data() - all.data()) / kPlacesPerBucket);
      }
    });
    return RowsByCode(buckets, DivideUp(all.size(), kPlacesPerBucket)).All();
  }

  Space space_;
  PointTree tree_;
  Monitor& monitor_;
};

ReferenceSearch::ReferenceSearch(const PointSource& references, std::span<const ClassId> labels,
                                 size_t queries, Monitor& monitor)
    : index_(std::make_unique<Index>(references, labels, queries, monitor)) {}

ReferenceSearch::~ReferenceSearch() = default;

absl::StatusOr<Matches> ReferenceSearch::Nearest(const Points& points,
                                                 const Question& question) const {
  const size_t k = question.k;
  Matches matches{.k = k, .all = std::vector<Match>(question.queries.size() * k)};
  ISOCLASS_RETURN_IF_ERROR(index_->ForEachBatch(
      points, question, [&](QueryBatch& batch, std::span<const RowId> positions) {
        index_->ScanTree(batch);
        for (size_t query = 0; query < batch.size(); ++query) {
          Match* out = &matches.all[positions[query] * k];
          for (const Neighbor& found : batch.list(query)) *out++ = {found.row(), found.distance()};
        }
      }));
  return matches;
}

absl::StatusOr<Matches> ReferenceSearch::Nearest(const Points& points, size_t k) const {
  return Nearest(points, {.queries = AllRows(points.size()), .k = k});
}

absl::Status ReferenceSearch::VisitWithin(const Points& points, const Question& question,
                                          absl::FunctionRef<void(size_t, Match)> visit) const {
  return index_->ForEachBatch(points, question,
                              [&](QueryBatch& batch, std::span<const RowId> positions) {
                                batch.Collect([&](size_t query, RowId row, double distance) {
                                  visit(positions[query], {row, distance});
                                });
                                index_->ScanTree(batch);
                              });
}

}  // namespace isoclass
