// Queries that go through trees together, each with its list of the nearest rows so far.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "absl/base/prefetch.h"
#include "absl/functional/function_ref.h"
#include "core/neighbors/point_tree.h"

namespace isoclass {

// Orders rows as seen from one query: by distance, then its own class first, then by index.
// A default Neighbor is an empty place in a list, and comes after every row.
class Neighbor {
 public:
  Neighbor() = default;
  Neighbor(double distance, bool foreign, RowId row)
      : distance_(distance), rank_((foreign ? kForeign : 0) | static_cast<uint32_t>(row)) {}

  // An empty place that admits only rows up to this far away.
  static Neighbor Limit(double distance) {
    Neighbor limit;
    limit.distance_ = distance;
    return limit;
  }

  double distance() const { return distance_; }
  bool empty() const { return rank_ == kEmpty; }
  // Whether its class differs from the query's.
  bool foreign() const { return !empty() && (rank_ & kForeign) != 0; }
  RowId row() const { return empty() ? kNoRow : static_cast<RowId>(rank_ & ~kForeign); }

  bool operator<(const Neighbor& other) const {
    return distance_ < other.distance_ || (distance_ == other.distance_ && rank_ < other.rank_);
  }

 private:
  static constexpr uint32_t kForeign = uint32_t{1} << 31;
  static constexpr uint32_t kEmpty = std::numeric_limits<uint32_t>::max();

  double distance_ = std::numeric_limits<double>::infinity();
  uint32_t rank_ = kEmpty;
};

class QueryBatch {
 public:
  // Receives a query, a row and their distance.
  using Collector = std::function<void(size_t, RowId, double)>;

  // The queries are those `chosen` of `points`, of the class that `label_of` gives. They start
  // idle.
  QueryBatch(const Space& space, const Points& points, std::span<const uint32_t> chosen,
             absl::FunctionRef<ClassId(uint32_t)> label_of);

  size_t size() const { return points_.size(); }
  const Space& space() const { return space_; }

  // Gives every query a list of `length` empty places, and makes it idle.
  void ResetLists(size_t length);

  // Nearest first. After changing a list, call Start again.
  std::span<Neighbor> list(size_t query) { return {&lists_[query * length_], length_}; }

  // Makes later scans improve the query's list.
  void Start(size_t query) { StartUntil(query, Neighbor(-1, false, 0)); }
  // The same, but the query goes idle as soon as its whole list comes before `enough`.
  void StartUntil(size_t query, Neighbor enough);
  void StartAll();

  // Hands every row that would enter a list to `collector` instead, so that no reach shrinks.
  void Collect(Collector collector) { collector_ = std::move(collector); }

  // The rest is for scans.

  const float* coordinates(size_t query) const { return &coordinates_[query * width_]; }
  const int32_t* codes(size_t query) const { return points_[query].codes; }
  // The CodeBit of each screened code.
  const uint32_t* code_bits(size_t query) const {
    return code_bits_.data() + (query * mask_width_);
  }

  // No point beyond this radius in coordinates can enter the query's list. Negative when idle.
  float reach(size_t query) const { return reaches_[query]; }
  // The square of the reach, with its sign.
  float squared_reach(size_t query) const { return reaches_[query] * std::abs(reaches_[query]); }

  // Measures a point exactly, and enters those of its rows that belong in the query's list.
  // Returns whether the reach may have changed.
  bool Offer(size_t query, const PointTree& tree, uint32_t point) {
    absl::PrefetchToLocalCache(&tree.entry(point));
    const double distance = space_.metric.Between(points_[query], tree.point(point));
    Neighbor* first = &lists_[query * length_];
    Neighbor* last = first + length_ - 1;
    if (distance > last->distance()) return false;
    const bool foreign = tree.entry(point).label != labels_[query];
    for (; point != Duplicates::kEnd; point = tree.entry(point).next_duplicate) {
      const Neighbor neighbor(distance, foreign, tree.entry(point).row);
      if (!(neighbor < *last)) break;
      if (!tree.IsPresent(neighbor.row())) continue;
      if (collector_) {
        collector_(query, neighbor.row(), distance);
        continue;
      }
      Neighbor* place = last;
      for (; place != first && neighbor < place[-1]; --place) *place = place[-1];
      *place = neighbor;
    }
    UpdateReach(query);
    return true;
  }

 private:
  static constexpr float kIdle = -1;

  void UpdateReach(size_t query) {
    const Neighbor& last = lists_[((query + 1) * length_) - 1];
    reaches_[query] =
        last < enough_[query] ? kIdle : space_.projection.Reach(last.distance(), slacks_[query]);
  }

  const Space& space_;
  size_t width_;
  size_t mask_width_;
  std::vector<Point> points_;
  std::vector<ClassId> labels_;
  Buffer<float> coordinates_;
  std::vector<uint32_t> code_bits_;
  std::vector<double> slacks_;
  std::vector<float> reaches_;
  std::vector<Neighbor> enough_;
  size_t length_ = 0;
  std::vector<Neighbor> lists_;
  Collector collector_;
};

// How many of `queries`, with lists of `length`, to put in a batch.
size_t BatchSize(size_t queries, size_t length);

}  // namespace isoclass
