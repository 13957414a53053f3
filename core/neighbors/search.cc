#include "core/neighbors/search.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "absl/functional/function_ref.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/neighbors/scan.h"

namespace isoclass {
namespace {

// Lists include the query's own row, since identical rows share one query. So they have k + 1
// places, and the first always holds a row of the query's class at distance 0.

// A batch of queries from one tree, and the other tree.
struct Side {
  const PointTree& own;
  const PointTree& other;
  bool own_is_one_class;
};

// Leaves in each list the k + 1 nearest rows.
void FindNearest(const Side& side, size_t k, QueryBatch& batch, const Monitor& monitor) {
  batch.ResetLists(k + 1);
  batch.StartAll();
  Scan(side.own, batch, monitor);
  Scan(side.other, batch, monitor);
}

// Leaves lists with as many foreign rows as FindNearest's. Every row of the other tree is foreign,
// so the count is settled once they have pushed out all the rows of the query's class.
void FindUntilCounted(const Side& side, size_t k, QueryBatch& batch, const Monitor& monitor) {
  batch.ResetLists(k + 1);
  batch.StartAll();
  Scan(side.own, batch, monitor);
  for (size_t query = 0; query < batch.size(); ++query) {
    const std::span<Neighbor> rest = batch.list(query).subspan(1);
    const auto own = std::ranges::find_if_not(rest, &Neighbor::foreign);
    batch.StartUntil(query, own == rest.end() ? Neighbor() : *own);
  }
  Scan(side.other, batch, monitor);
}

// Leaves in each list of one place the nearest foreign row, if it is among the k nearest.
void FindNearestForeign(const Side& side, size_t k, QueryBatch& batch, const Monitor& monitor) {
  // When the query's class is large, ranking it costs far more than the question needs. Bound the
  // k-th row from one leaf, look for a foreign row within that bound, and only then see whether k
  // rows of the class come before it, stopping as soon as they do.
  const bool rank_own_last =
      side.own_is_one_class && 4 * side.own.rows().size() > side.other.rows().size();
  batch.ResetLists(k + 1);
  batch.StartAll();
  (rank_own_last ? ScanHomeLeaves : Scan)(side.own, batch, monitor);

  std::vector<Neighbor> found(batch.size());
  for (size_t query = 0; query < batch.size(); ++query) {
    const std::span<Neighbor> list = batch.list(query);
    // The first foreign row, or else the last row.
    found[query] = *std::find_if(list.begin(), list.end() - 1, std::mem_fn(&Neighbor::foreign));
  }
  const auto load = [&](size_t length) {
    batch.ResetLists(length);
    for (size_t query = 0; query < batch.size(); ++query) {
      std::ranges::fill(batch.list(query), found[query]);
    }
  };
  load(1);
  batch.StartAll();
  Scan(side.other, batch, monitor);
  if (!rank_own_last) return;

  for (size_t query = 0; query < batch.size(); ++query) found[query] = batch.list(query).front();
  load(k + 1);
  for (size_t query = 0; query < batch.size(); ++query) {
    if (found[query].foreign()) batch.StartUntil(query, found[query]);
  }
  Scan(side.own, batch, monitor);
  for (size_t query = 0; query < batch.size(); ++query) found[query] = batch.list(query).back();
  load(1);
}

}  // namespace

// Two trees serve any number of classes: the largest class, and all the others.
class NeighborSearch::Forest {
 public:
  using Find = void (*)(const Side&, size_t k, QueryBatch&, const Monitor&);
  // Receives a query's position, its row, and its list.
  using Record = absl::FunctionRef<void(size_t, RowId, std::span<const Neighbor>)>;

  Forest(const Metric& metric, const Table& features, std::span<const ClassId> labels,
         size_t queries, Monitor& monitor)
      : space_(metric, features, queries), rows_(features.rows), monitor_(monitor) {
    std::vector<size_t> sizes(labels.empty() ? 1 : *std::ranges::max_element(labels) + 1);
    for (const ClassId label : labels) ++sizes[label];
    const auto largest = static_cast<ClassId>(std::ranges::max_element(sizes) - sizes.begin());
    rest_is_one_class_ = std::ranges::count_if(sizes, [](size_t size) { return size > 0; }) <= 2;

    const auto build = [&](bool in_largest, std::optional<PointTree>& tree) {
      RowMask chosen(rows_, in_largest ? 1 : 0);
      for (size_t row = 0; row < labels.size(); ++row) {
        chosen[row] = (labels[row] == largest) == in_largest ? 1 : 0;
      }
      tree.emplace(space_, features, labels, RowsIn(chosen), monitor);
    };
    if (labels.empty() || rows_ < 4096) {
      build(true, largest_);
      build(false, rest_);
    } else {
      ParallelPair([&] { build(true, largest_); }, [&] { build(false, rest_); });
    }
  }

  absl::Status Answer(std::span<const RowId> queries, size_t k, Find find, Record record) const {
    ISOCLASS_RETURN_IF_ERROR(monitor_.Check());
    std::vector<RowId> positions(rows_, kNoRow);
    for (size_t i = 0; i < queries.size(); ++i) positions[queries[i]] = static_cast<RowId>(i);
    monitor_.BeginPass(queries.size());
    for (const Side& side : {Side{*rest_, *largest_, rest_is_one_class_},  //
                             Side{*largest_, *rest_, true}}) {
      const std::vector<uint32_t> points = QueriedPoints(side.own, positions);
      ParallelBlocks(points.size(), BatchSize(points.size(), k), [&](size_t begin, size_t end) {
        if (monitor_.cancelled()) return;
        QueryBatch batch(space_, side.own, std::span(points).subspan(begin, end - begin));
        find(side, k, batch, monitor_);
        if (monitor_.cancelled()) return;
        size_t answered = 0;
        for (size_t query = 0; query < batch.size(); ++query) {
          for (uint32_t point = points[begin + query]; point != Duplicates::kEnd;
               point = side.own.next_duplicate(point)) {
            const RowId row = side.own.rows()[point];
            if (positions[row] == kNoRow) continue;
            record(positions[row], row, batch.list(query));
            ++answered;
          }
        }
        monitor_.Advance(answered);
      });
    }
    return monitor_.Check();
  }

 private:
  // Large batches read each leaf once for many queries; small ones keep all threads busy.
  static size_t BatchSize(size_t queries, size_t k) {
    constexpr size_t kMaxListPlaces = size_t{1} << 18;
    const size_t most = std::clamp<size_t>(kMaxListPlaces / (k + 1), 32, 256);
    return std::clamp<size_t>(queries / (4 * ThreadCount()), 32, most);
  }

  // The distinct points that stand for some query, near ones together.
  static std::vector<uint32_t> QueriedPoints(const PointTree& tree,
                                             std::span<const RowId> positions) {
    std::vector<uint32_t> points;
    for (const uint32_t first : tree.distinct_points()) {
      uint32_t point = first;
      while (point != Duplicates::kEnd && positions[tree.rows()[point]] == kNoRow) {
        point = tree.next_duplicate(point);
      }
      if (point != Duplicates::kEnd) points.push_back(first);
    }
    return points;
  }

  Space space_;
  size_t rows_;
  Monitor& monitor_;
  std::optional<PointTree> largest_;
  std::optional<PointTree> rest_;
  bool rest_is_one_class_ = true;
};

NeighborSearch::NeighborSearch(const Metric& metric, const Table& features,
                               std::span<const ClassId> labels, size_t queries, Monitor& monitor)
    : forest_(std::make_unique<Forest>(metric, features, labels, queries, monitor)) {}

NeighborSearch::~NeighborSearch() = default;

absl::StatusOr<NeighborLists> NeighborSearch::Nearest(std::span<const RowId> queries,
                                                      size_t k) const {
  NeighborLists lists{.k = k, .rows = std::vector<RowId>(queries.size() * k)};
  ISOCLASS_RETURN_IF_ERROR(forest_->Answer(
      queries, k, FindNearest, [&](size_t position, RowId row, std::span<const Neighbor> list) {
        size_t count = 0;
        for (const Neighbor& neighbor : list) {
          if (neighbor.row() != row && count < k) {
            lists.rows[(position * k) + count++] = neighbor.row();
          }
        }
      }));
  return lists;
}

absl::StatusOr<std::vector<uint32_t>> NeighborSearch::CountForeign(std::span<const RowId> queries,
                                                                   size_t k) const {
  std::vector<uint32_t> counts(queries.size());
  ISOCLASS_RETURN_IF_ERROR(forest_->Answer(
      queries, k, FindUntilCounted, [&](size_t position, RowId, std::span<const Neighbor> list) {
        counts[position] = static_cast<uint32_t>(std::ranges::count_if(list, &Neighbor::foreign));
      }));
  return counts;
}

absl::StatusOr<std::vector<RowId>> NeighborSearch::NearestForeign(std::span<const RowId> queries,
                                                                  size_t k) const {
  std::vector<RowId> rows(queries.size());
  ISOCLASS_RETURN_IF_ERROR(forest_->Answer(
      queries, k, FindNearestForeign, [&](size_t position, RowId, std::span<const Neighbor> list) {
        rows[position] = list.front().foreign() ? list.front().row() : kNoRow;
      }));
  return rows;
}

}  // namespace isoclass
