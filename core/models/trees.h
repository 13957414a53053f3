// Classification trees, alone or as the members of a random forest. A tree is grown until its
// leaves are pure, and takes its queries along as it grows, so it is never stored.
#pragma once

#include <optional>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/base/buffer.h"
#include "core/job/monitor.h"
#include "core/job/random.h"
#include "core/neighbors/metric.h"

namespace isoclass {

// What a query finds in its leaf, in training rows.
struct Leafmates {
  uint32_t all;
  uint32_t of_its_class;
  ClassId commonest;
};

// A table's features as bytes: up to 256 quantiles of a number, or the low byte of a category.
class TreeData {
 public:
  // `data` must outlive it.
  TreeData(const Metric& metric, const Dataset& data);

  struct Tree {
    // Both ascend, and `training` is not empty.
    std::span<const RowId> training;
    std::span<const RowId> queries;
    // With this it is a forest's: it sees a bootstrap sample, and a few columns at each split.
    std::optional<Random> random;
  };

  // Calls `answer` once for each query, unless `monitor` is cancelled. It uses one thread.
  void Grow(const Tree& tree, const Monitor& monitor,
            absl::FunctionRef<void(RowId, Leafmates)> answer) const;

  // At most what one Grow holds, with that many training rows and queries together.
  static double BytesFor(size_t rows);

 private:
  class Grower;

  const uint8_t* column(size_t j) const { return bins_.data() + (j * labels_.size()); }

  std::span<const ClassId> labels_;
  // The numeric columns come first.
  size_t numbers_;
  size_t width_;
  Buffer<uint8_t> bins_;
};

}  // namespace isoclass
