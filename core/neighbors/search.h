// The exact neighbour search that every method shares.
//
// Rows are ordered by the metric's distance, then the query's own class first, then by index, and
// a row is never its own neighbour. Answers are the same on every machine and at any thread count.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/neighbors/metric.h"

namespace isoclass {

// For each of some queries, its k nearest rows, nearest first.
struct NeighborLists {
  size_t k = 0;
  std::vector<RowId> rows;

  std::span<const RowId> operator[](size_t query) const { return {rows.data() + (query * k), k}; }
};

// Ask the smallest question that will do: each of these is cheaper than the one before. In all of
// them, `queries` are distinct rows, answers come in their order, k is from 1 to the number of rows
// less one, and the only error is cancellation. A row is foreign if its class is not the query's.
class NeighborSearch {
 public:
  // `labels` has an entry for each row of `source`, or is empty for one class. `queries` is a
  // rough count of those to come. `monitor` must outlive the search.
  NeighborSearch(const PointSource& source, std::span<const ClassId> labels, size_t queries,
                 Monitor& monitor);
  ~NeighborSearch();

  // From now on, the rows that are 0 in `present` are nobody's neighbours, and may not be queries.
  // An empty mask brings all of them back.
  void SetPresent(RowMask present);

  absl::StatusOr<NeighborLists> Nearest(std::span<const RowId> queries, size_t k) const;

  // How many of the k nearest rows are foreign.
  absl::StatusOr<std::vector<uint32_t>> CountForeign(std::span<const RowId> queries,
                                                     size_t k) const;

  // The nearest foreign row if it is among the k nearest rows, else kNoRow. For each kNoRow,
  // `witnesses` gets k rows that precede every foreign one: it holds for as long as they are
  // present.
  absl::StatusOr<std::vector<RowId>> NearestForeign(std::span<const RowId> queries, size_t k,
                                                    NeighborLists* witnesses = nullptr) const;

 private:
  class Forest;
  std::unique_ptr<Forest> forest_;
};

}  // namespace isoclass
