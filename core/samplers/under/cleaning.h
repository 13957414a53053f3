// What cleaners share.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/samplers/step_context.h"

namespace isoclass {

// The rows of a step as passes of a cleaner remove them.
class Cleaning {
 public:
  struct Pass {
    size_t removed = 0;
    bool spared_a_class = false;
  };

  explicit Cleaning(StepContext& step);

  const RowMask& present() const { return present_; }
  std::span<const size_t> sizes() const { return sizes_; }

  // Removes those of the distinct `condemned` rows whose class is in `targets`. A class that would
  // vanish loses none of them, with a warning.
  absl::StatusOr<Pass> Remove(std::span<const RowId> condemned, std::span<const Target> targets);

  // The same for the sizes alone, given how many rows of each class are condemned.
  absl::StatusOr<Pass> Settle(std::span<const size_t> losses, std::span<const Target> targets);

  // Warns about each class that has lost over half of its rows.
  absl::StatusOr<Outcome> Finish() &&;

 private:
  StepContext& step_;
  RowMask present_;
  std::vector<size_t> sizes_;
};

// One pass on the step's own targets.
absl::StatusOr<Outcome> RemoveRows(StepContext& step, std::span<const RowId> condemned);

// The rows of `data` that are of different classes and each other's nearest.
absl::StatusOr<std::vector<RowId>> TomekLinkedRows(StepContext& step, const Dataset& data);

}  // namespace isoclass
