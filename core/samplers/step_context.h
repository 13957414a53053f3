// Everything that a sampler sees while it runs one step on one group of rows.
#pragma once

#include <memory>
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

  // The metric of the pipeline's original input, fitted when first asked for.
  virtual absl::StatusOr<const Metric*> metric() = 0;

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
    // Of each class in `data`.
    std::span<const size_t> sizes;
    // The classes to change, in label order.
    std::span<const Target> targets;
    const Arguments& arguments;
    Random random;
  };

  StepContext(const Inputs& inputs, StepHost& host) : inputs_(inputs), host_(host) {}

  const Dataset& data() const { return inputs_.data; }
  const Classes& classes() const { return inputs_.classes; }
  size_t SizeOf(ClassId label) const { return inputs_.sizes[label]; }
  std::span<const Target> targets() const { return inputs_.targets; }
  const Arguments& arguments() const { return inputs_.arguments; }
  // A kNumberByClass argument for one class. Fails if it is a map without that class.
  absl::StatusOr<std::optional<double>> NumberFor(std::string_view parameter, ClassId label) const;
  Random RandomFor(ClassId label) const { return inputs_.random.Fork(label); }

  absl::StatusOr<const Metric*> metric() { return host_.metric(); }
  Monitor& monitor() { return host_.monitor(); }

  // In ascending order.
  std::span<const RowId> RowsOf(ClassId label);
  // The rows of each of `chosen`, class after class.
  std::vector<RowId> RowsOf(std::span<const Target> chosen);
  // A copy of RowsOf(label).
  std::shared_ptr<const Dataset> PoolOf(ClassId label);

  // A search over all the rows, for about this many queries.
  absl::StatusOr<std::unique_ptr<NeighborSearch>> SearchAllRows(size_t queries);

  // The message follows "class 'x' ". Under `strict`, returns the warning as an error.
  absl::Status Warn(std::string_view code, ClassId label, std::string_view message);

  // The neighbour count in `parameter`, cut to the other rows of the class, with a warning if so.
  absl::StatusOr<size_t> OwnNeighborCount(std::string_view parameter, ClassId label);
  // The same among all rows, on behalf of the classes in `asking`.
  absl::StatusOr<size_t> NeighborCount(std::string_view parameter, std::span<const Target> asking);

 private:
  absl::StatusOr<size_t> CutNeighborCount(std::string_view parameter, size_t available,
                                          ClassId label);

  Inputs inputs_;
  StepHost& host_;
  std::optional<RowsByCode> members_;
};

}  // namespace isoclass
