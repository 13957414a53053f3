#include "core/neighbors/search.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "absl/base/prefetch.h"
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

// Fills each list with the nearest foreign row if it is among the k nearest, and otherwise with
// rows of the query's class that come before every foreign one.
void FindNearestForeign(const Side& side, size_t k, QueryBatch& batch, const Monitor& monitor) {
  // When the query's class is large, ranking it costs far more than the question needs. Bound the
  // k-th row from one leaf, look for a foreign row within that bound, and only then see whether k
  // rows of the class come before it, stopping as soon as they do.
  const bool rank_own_last = side.own_is_one_class && 4 * side.own.size() > side.other.size();
  batch.ResetLists(k + 1);
  batch.StartAll();
  (rank_own_last ? ScanHomeLeaves : Scan)(side.own, batch, monitor);

  std::vector<Neighbor> own(batch.size() * (k + 1));
  for (size_t query = 0; query < batch.size(); ++query) {
    std::ranges::copy(batch.list(query), &own[query * (k + 1)]);
  }
  const auto own_list = [&](size_t query) {
    return std::span(own).subspan(query * (k + 1), k + 1);
  };

  batch.ResetLists(1);
  for (size_t query = 0; query < batch.size(); ++query) {
    // The first foreign row, or else the last row.
    const std::span<Neighbor> list = own_list(query);
    batch.list(query).front() =
        *std::find_if(list.begin(), list.end() - 1, std::mem_fn(&Neighbor::foreign));
  }
  batch.StartAll();
  Scan(side.other, batch, monitor);
  for (size_t query = 0; query < batch.size(); ++query) {
    const Neighbor found = batch.list(query).front();
    if (found.foreign()) std::ranges::fill(own_list(query), found);
  }

  batch.ResetLists(k + 1);
  for (size_t query = 0; query < batch.size(); ++query) {
    const Neighbor last = own_list(query).back();
    std::ranges::copy(own_list(query), batch.list(query).begin());
    if (rank_own_last && last.foreign()) batch.StartUntil(query, last);
  }
  if (rank_own_last) Scan(side.own, batch, monitor);
}

// Writes the rows of `list` without `self`, or else without the last.
void CopyOthers(std::span<const Neighbor> list, RowId self, RowId* out) {
  const RowId* end = out + list.size() - 1;
  for (const Neighbor& neighbor : list) {
    if (neighbor.row() != self && out != end) *out++ = neighbor.row();
  }
}

}  // namespace

// Two trees serve any number of classes: the largest class, and all the others.
class NeighborSearch::Forest {
 public:
  using Find = void (*)(const Side&, size_t k, QueryBatch&, const Monitor&);
  // Receives a query's position, its row, and its list.
  using Record = absl::FunctionRef<void(size_t, RowId, std::span<const Neighbor>)>;

  Forest(const PointSource& source, std::span<const ClassId> labels, size_t queries,
         Monitor& monitor)
      : space_(source, queries), rows_(source.size), monitor_(monitor) {
    std::vector<size_t> sizes(labels.empty() ? 1 : *std::ranges::max_element(labels) + 1);
    for (const ClassId label : labels) ++sizes[label];
    const auto largest = static_cast<ClassId>(std::ranges::max_element(sizes) - sizes.begin());
    rest_is_one_class_ = std::ranges::count_if(sizes, [](size_t size) { return size > 0; }) <= 2;

    const auto build = [&](bool in_largest, std::optional<PointTree>& tree) {
      RowMask chosen(rows_, in_largest ? 1 : 0);
      for (size_t row = 0; row < labels.size(); ++row) {
        chosen[row] = (labels[row] == largest) == in_largest ? 1 : 0;
      }
      tree.emplace(space_, source, labels, RowsIn(chosen), monitor);
    };
    if (labels.empty() || rows_ < 4096) {
      build(true, largest_);
      build(false, rest_);
    } else {
      ParallelPair([&] { build(true, largest_); }, [&] { build(false, rest_); });
    }
  }

  void set_present(RowMask present) {
    present_ = std::move(present);
    largest_->set_present(present_);
    rest_->set_present(present_);
  }

  absl::Status Answer(std::span<const RowId> queries, size_t k, Find find, Record record) const {
    ISOCLASS_RETURN_IF_ERROR(monitor_.Check());
    std::vector<RowId> positions(rows_, kNoRow);
    for (size_t i = 0; i < queries.size(); ++i) positions[queries[i]] = static_cast<RowId>(i);
    monitor_.BeginPass(queries.size());
    for (const Side& side : {Side{*rest_, *largest_, rest_is_one_class_},  //
                             Side{*largest_, *rest_, true}}) {
      const std::vector<uint32_t> points = QueriedPoints(side.own, positions);
      ParallelBlocks(points.size(), BatchSize(points.size(), k + 1), [&](size_t begin, size_t end) {
        if (monitor_.cancelled()) return;
        QueryBatch batch(space_, side.own.points(), std::span(points).subspan(begin, end - begin),
                         [&](uint32_t point) { return side.own.entry(point).label; });
        for (size_t i = begin; i < end; ++i) {
          absl::PrefetchToLocalCache(&positions[side.own.entry(points[i]).row]);
        }
        find(side, k, batch, monitor_);
        if (monitor_.cancelled()) return;
        size_t answered = 0;
        for (size_t query = 0; query < batch.size(); ++query) {
          for (uint32_t point = points[begin + query]; point != Duplicates::kEnd;
               point = side.own.entry(point).next_duplicate) {
            const RowId row = side.own.entry(point).row;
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
  // The distinct points that stand for some query, near ones together.
  static std::vector<uint32_t> QueriedPoints(const PointTree& tree,
                                             std::span<const RowId> positions) {
    RowMask is_asked(tree.size());
    for (auto point = static_cast<uint32_t>(tree.size()); point-- > 0;) {
      const auto [row, next, label] = tree.entry(point);
      is_asked[point] = positions[row] != kNoRow ? 1 : 0;
      if (next != Duplicates::kEnd) is_asked[point] |= is_asked[next];
    }
    std::vector<uint32_t> points(tree.distinct_points().size());
    size_t count = 0;
    for (const uint32_t first : tree.distinct_points()) {
      points[count] = first;
      count += is_asked[first];
    }
    points.resize(count);
    return points;
  }

  Space space_;
  size_t rows_;
  Monitor& monitor_;
  std::optional<PointTree> largest_;
  std::optional<PointTree> rest_;
  bool rest_is_one_class_ = true;
  RowMask present_;
};

NeighborSearch::NeighborSearch(const PointSource& source, std::span<const ClassId> labels,
                               size_t queries, Monitor& monitor)
    : forest_(std::make_unique<Forest>(source, labels, queries, monitor)) {}

NeighborSearch::~NeighborSearch() = default;

void NeighborSearch::SetPresent(RowMask present) { forest_->set_present(std::move(present)); }

absl::StatusOr<NeighborLists> NeighborSearch::Nearest(std::span<const RowId> queries,
                                                      size_t k) const {
  NeighborLists lists{.k = k, .rows = std::vector<RowId>(queries.size() * k)};
  ISOCLASS_RETURN_IF_ERROR(forest_->Answer(
      queries, k, FindNearest, [&](size_t position, RowId row, std::span<const Neighbor> list) {
        CopyOthers(list, row, &lists.rows[position * k]);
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
                                                                  size_t k,
                                                                  NeighborLists* witnesses) const {
  std::vector<RowId> rows(queries.size());
  if (witnesses != nullptr) *witnesses = {.k = k, .rows = std::vector<RowId>(queries.size() * k)};
  ISOCLASS_RETURN_IF_ERROR(
      forest_->Answer(queries, k, FindNearestForeign,
                      [&](size_t position, RowId row, std::span<const Neighbor> list) {
                        rows[position] = list.back().foreign() ? list.back().row() : kNoRow;
                        if (witnesses != nullptr)
                          CopyOthers(list, row, &witnesses->rows[position * k]);
                      }));
  return rows;
}

}  // namespace isoclass
