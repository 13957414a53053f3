// Everything that a sampler sees while it runs one step on one group of rows.
#pragma once

#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/job/random.h"
#include "core/job/strategy.h"
#include "core/neighbors/metric.h"
#include "core/neighbors/search.h"
#include "core/samplers/known_neighbors.h"
#include "core/samplers/new_rows.h"
#include "core/samplers/parameters.h"

namespace isoclass {

// What a step does to its rows.
struct Outcome {
  // Which rows stay; empty if all do.
  RowMask keep;
  // In class order.
  std::vector<NewRows> added;
};

// What the pipeline provides to its steps.
class StepHost {
 public:
  virtual ~StepHost() = default;

  // A metric of the pipeline's original input, fitted when first asked for. By default, the job's.
  virtual absl::StatusOr<const Metric*> metric(std::optional<Scale> scale) = 0;

  // Fails if the step may not hold this many more bytes.
  virtual absl::Status ClaimMemory(double bytes, std::string_view purpose) = 0;

  // Records a warning; under `strict`, returns it as an error instead.
  virtual absl::Status Warn(std::string_view code, std::optional<std::string> label,
                            std::string_view message) = 0;

  virtual Monitor& monitor() = 0;
};

class StepContext {
 public:
  struct Inputs {
    const Dataset& data;
    const Classes& classes;
    // Of each class in `data` or, if that is an excerpt, in the whole table.
    std::span<const size_t> sizes;
    // Of each class in the pipeline's input.
    std::span<const size_t> original_sizes;
    const Strategy& strategy;
    Direction direction;
    Scale scale;
    // The classes to change, in label order.
    std::span<const Target> targets;
    const Arguments& arguments;
    Random random;
    const KnownNeighbors* known_neighbors = nullptr;
  };

  StepContext(const Inputs& inputs, StepHost& host) : inputs_(inputs), host_(host) {}

  const Dataset& data() const { return inputs_.data; }
  const Classes& classes() const { return inputs_.classes; }
  size_t SizeOf(ClassId label) const { return inputs_.sizes[label]; }
  std::span<const size_t> sizes() const { return inputs_.sizes; }
  size_t rows() const { return std::reduce(sizes().begin(), sizes().end()); }
  ClassId Minority() const { return MinorityOf(sizes(), inputs_.original_sizes); }
  ClassId Majority() const { return MajorityOf(sizes(), inputs_.original_sizes); }
  // What the strategy would target if the classes had other sizes.
  absl::StatusOr<std::vector<Target>> TargetsAt(std::span<const size_t> other_sizes) const;
  std::span<const Target> targets() const { return inputs_.targets; }
  const Arguments& arguments() const { return inputs_.arguments; }
  // A kNumberByClass argument for one class. Empty if it is none, or a map without that class.
  std::optional<double> NumberFor(std::string_view parameter, ClassId label) const;
  // The same, but a map without the class is an error, and none is `otherwise`.
  absl::StatusOr<double> RequiredNumberFor(std::string_view parameter, ClassId label,
                                           double otherwise) const;
  // For draws that concern all classes.
  Random SharedRandom() const { return inputs_.random.Fork(kMaxClasses); }
  Random RandomFor(ClassId label) const { return inputs_.random.Fork(label); }

  // Refuses infinite values. A method that `measures` has passed this, and may use the metrics.
  absl::Status CheckValues() { return host_.metric(std::nullopt).status(); }
  Scale scale() const { return inputs_.scale; }
  const Metric& metric() { return *host_.metric(std::nullopt).value(); }
  // For methods whose rows are series, where every column has the same unit.
  const Metric& unscaled_metric() { return *host_.metric(Scale::kNone).value(); }

  // Call before allocating what Method::working_copies does not cover. The claim lasts until the
  // step ends. `purpose` follows "for ".
  absl::Status ClaimMemory(double bytes, std::string_view purpose) {
    return host_.ClaimMemory(bytes, purpose);
  }
  Monitor& monitor() { return host_.monitor(); }

  // In ascending order.
  std::span<const RowId> RowsOf(ClassId label);
  // The rows of each of `chosen`, class after class.
  std::vector<RowId> RowsOf(std::span<const Target> chosen);
  // The rows of every other class, in ascending order.
  std::vector<RowId> RowsNotOf(ClassId label) const;
  // A copy of RowsOf(label).
  std::shared_ptr<const Dataset> PoolOf(ClassId label);

  // Lists that have already been found in data() by metric(), or nullptr.
  const KnownNeighbors* known_neighbors() const { return inputs_.known_neighbors; }
  // A search over all the rows, for about this many queries.
  std::unique_ptr<NeighborSearch> SearchAllRows(size_t queries);

  // The message follows "class 'x' ". Under `strict`, returns the warning as an error.
  absl::Status Warn(std::string_view code, ClassId label, std::string_view message);

  // The neighbour count in `parameter`, cut to the `available` rows with a warning if need be.
  absl::StatusOr<size_t> NeighborCount(std::string_view parameter, size_t available, ClassId label);
  // The same among all other rows, on behalf of every targeted class.
  absl::StatusOr<size_t> NeighborCount(std::string_view parameter);

 private:
  Inputs inputs_;
  StepHost& host_;
  std::optional<RowsByCode> members_;
};

}  // namespace isoclass
