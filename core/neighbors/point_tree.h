// A k-d tree over some rows of a table, with identical rows collapsed into one point.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/job/monitor.h"
#include "core/neighbors/duplicates.h"
#include "core/neighbors/leaf.h"
#include "core/neighbors/metric.h"
#include "core/neighbors/projection.h"

namespace isoclass {

// What the trees and queries of one search share.
struct Space {
  Space(const PointSource& source, size_t queries)
      : metric(source.metric), projection(source, queries), grid(projection) {}

  Metric metric;
  Projection projection;
  Grid grid;
};

// A node's bit for a code: set if some point below may have that code.
inline uint32_t CodeBit(int32_t code) { return uint32_t{1} << (code & 31); }

struct Split {
  // A coordinate, or a code if `by_code`.
  uint32_t index = 0;
  bool by_code = false;
  float threshold = 0;
  int32_t code = 0;

  bool GoesRight(const float* coordinates, const int32_t* codes) const {
    return by_code ? codes[index] == code : coordinates[index] > threshold;
  }
};

struct Node {
  // The least, then the greatest, of each of the first box_width() coordinates.
  std::vector<float> box;
  std::vector<uint32_t> code_masks;

  // Only guides a query to its first leaf: a point may lie on the other side.
  Split split;
  std::array<std::unique_ptr<Node>, 2> children;
  std::optional<Leaf> leaf;
};

class PointTree {
 public:
  // `rows` must ascend. `labels` has an entry for each row of `source`, or is empty for one
  // class. If `monitor` is cancelled meanwhile, the tree is unusable.
  PointTree(const Space& space, const PointSource& source, std::span<const ClassId> labels,
            std::span<const RowId> rows, const Monitor& monitor);

  // Null if there are no rows.
  const Node* root() const { return root_.get(); }
  size_t depth() const { return depth_; }

  // The leaf that a query falls into. Requires a root.
  const Node& HomeOf(const float* coordinates, const int32_t* codes) const {
    const Node* node = root();
    while (!node->leaf)
      node = node->children[node->split.GoesRight(coordinates, codes) ? 1 : 0].get();
    return *node;
  }

  // Makes scans pass over the rows that are 0 in `present`, which must outlive them; empty for
  // none.
  void set_present(std::span<const uint8_t> present) { present_ = present; }
  bool IsPresent(RowId row) const { return present_.empty() || present_[row] != 0; }

  // Side by side, as a search reads them together and in no order.
  struct Entry {
    RowId row;
    // The next point identical to this one, or Duplicates::kEnd.
    uint32_t next_duplicate;
    ClassId label;
  };

  // Points are numbered as `rows` are.
  size_t size() const { return entries_.size(); }
  const Points& points() const { return points_; }
  Point point(uint32_t i) const { return points_[i]; }
  const Entry& entry(uint32_t i) const { return entries_[i]; }

  // The first of each set of identical points, leaf after leaf: near ones are close in this list.
  std::span<const uint32_t> distinct_points() const { return distinct_; }

 private:
  Buffer<Entry> entries_;
  Points points_;
  std::vector<uint32_t> distinct_;
  std::unique_ptr<Node> root_;
  size_t depth_ = 0;
  std::span<const uint8_t> present_;
};

}  // namespace isoclass
