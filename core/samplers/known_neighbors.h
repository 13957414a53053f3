// Neighbour lists that are found once, for many pipelines that start from the same rows. The
// nearest k rows are the start of any longer list, so a sampler's result is the same with them as
// without.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/neighbors/search.h"

namespace isoclass {

class KnownNeighbors {
 public:
  // How long the lists are.
  struct Depth {
    // Among the rows of the same class.
    size_t own = 0;
    // Among all rows.
    size_t any = 0;
  };

  KnownNeighbors() = default;

  // For the rows of every class but the largest. `sizes` are the rows in each class.
  static absl::StatusOr<KnownNeighbors> Of(const Dataset& data, std::span<const size_t> sizes,
                                           Scale scale, Depth depth, Monitor& monitor);

  // The answers below number a class's rows from 0, and are empty if they are not known.

  std::optional<NeighborLists> Own(ClassId label, std::span<const RowId> queries, size_t k) const;

  // For each row of the class, how many of its k nearest rows are of another.
  std::optional<std::vector<uint32_t>> CountForeign(ClassId label, size_t k) const;

 private:
  struct OfClass {
    NeighborLists own;
    size_t any_depth = 0;
    // For each row, the class of each of its nearest.
    std::vector<ClassId> any_labels;
  };

  std::vector<OfClass> classes_;
};

}  // namespace isoclass
