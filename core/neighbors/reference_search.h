// The exact search from any points to a fixed set of others, on the engine of search.h and with its
// order: by distance, then the query's class first, then by index.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/neighbors/metric.h"

namespace isoclass {

struct Match {
  // An index into the references, or kNoRow where there were too few.
  RowId row = kNoRow;
  // Squared.
  double distance = 0;
};

// For each of some queries, k matches, nearest first.
struct Matches {
  size_t k = 0;
  std::vector<Match> all;

  std::span<const Match> operator[](size_t query) const { return {all.data() + (query * k), k}; }
};

struct Question {
  // Which of the points ask, and in what order they are answered.
  std::span<const RowId> queries;
  size_t k = 1;
  // For each query, the greatest squared distance that counts; empty for no limit.
  std::span<const double> limits;
  // Any k references within the limit will do, not only the nearest.
  bool any_will_do = false;
  // The class of every query, which breaks ties.
  ClassId label = 0;
};

// The only error is cancellation.
class ReferenceSearch {
 public:
  // `references` must not be empty. `labels` has an entry for each, or none. `queries` is a rough
  // count of those to come. `monitor` must outlive the search.
  ReferenceSearch(const PointSource& references, std::span<const ClassId> labels, size_t queries,
                  Monitor& monitor);
  ~ReferenceSearch();

  absl::StatusOr<Matches> Nearest(const Points& points, const Question& question) const;

  // The k nearest references to each of `points`.
  absl::StatusOr<Matches> Nearest(const Points& points, size_t k) const;

  // Calls `visit(position of the query, match)` for every reference within its limit, in no order.
  // Calls for different queries may be concurrent.
  absl::Status VisitWithin(const Points& points, const Question& question,
                           absl::FunctionRef<void(size_t, Match)> visit) const;

 private:
  class Index;
  std::unique_ptr<const Index> index_;
};

}  // namespace isoclass
