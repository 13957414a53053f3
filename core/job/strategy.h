// sampling_strategy: which classes a step changes, and to what size.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/classes.h"

namespace isoclass {

enum class NamedStrategy : uint8_t {
  kAuto,
  kMinority,
  kMajority,
  kNotMinority,
  kNotMajority,
  kAll
};

// The least minority-to-majority ratio wanted afterwards.
using Ratio = double;
// Labels are written as text, whatever the type of the label column.
using ClassSizes = std::vector<std::pair<std::string, int64_t>>;
using ClassList = std::vector<std::string>;

using Strategy = std::variant<NamedStrategy, Ratio, ClassSizes, ClassList>;

// How a method changes classes, which decides what a strategy means.
enum class Direction : uint8_t { kOver, kUnder, kClean };

absl::StatusOr<NamedStrategy> ParseNamedStrategy(std::string_view name);

// The checks that need no table.
absl::Status ValidateStrategy(const Strategy& strategy, Direction direction);

// The labels that `strategy` names.
ClassList LabelsIn(const Strategy& strategy);

struct Target {
  ClassId label = 0;
  // The size to reach. A cleaner has none, and gets the present size.
  size_t size = 0;

  bool operator==(const Target&) const = default;
};

struct Targets {
  // In label order.
  std::vector<Target> classes;
  // A class that `minority` passed over although it is just as small.
  std::optional<ClassId> tied_with_minority;
  // Named labels that have no rows here.
  ClassList absent;
};

// The smallest and the largest class that has rows. `original_sizes`, and then the lower label,
// break ties.
ClassId MinorityOf(std::span<const size_t> sizes, std::span<const size_t> original_sizes);
ClassId MajorityOf(std::span<const size_t> sizes, std::span<const size_t> original_sizes);

// `sizes` are the classes' sizes now, of which at least one is not 0; `original_sizes` break
// ties. The strategy must have passed ValidateStrategy.
absl::StatusOr<Targets> ResolveStrategy(const Strategy& strategy, Direction direction,
                                        const Classes& classes, std::span<const size_t> sizes,
                                        std::span<const size_t> original_sizes);

}  // namespace isoclass
