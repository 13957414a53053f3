// Methods that give lists of rows for the caller to train on, one model or one step for each list.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/memory_meter.h"
#include "core/job/monitor.h"
#include "core/job/random.h"
#include "core/neighbors/metric.h"
#include "core/samplers/parameters.h"

namespace isoclass {

struct Subsets {
  void Add(std::span<const RowId> subset) {
    sizes.push_back(subset.size());
    rows.insert(rows.end(), subset.begin(), subset.end());
  }

  // How many rows each subset has.
  std::vector<size_t> sizes;
  // One subset after another.
  std::vector<RowId> rows;
};

struct SubsetContext {
  // What the strategy leaves of each class, if the classes have these sizes.
  absl::StatusOr<std::vector<Target>> TargetsAt(std::span<const size_t> other_sizes) const;

  // Refuses, or makes room for, `count` subsets of this many rows.
  absl::Status Expect(size_t count, size_t rows_each) const;

  const Dataset& data;
  const Classes& classes;
  std::span<const size_t> sizes;
  const RowsByCode& members;
  const Strategy& strategy;
  const Arguments& arguments;
  Scale scale;
  // Subset i draws from random.Fork(i).
  Random random;
  size_t most_rows;
  MemoryMeter& memory;
  Monitor& monitor;
};

struct SubsetMethod {
  std::string name;
  // Beside sampling_strategy, which means what it does to an under-sampler.
  std::vector<Parameter> parameters;
  bool reads_features = false;
  absl::StatusOr<Subsets> (*draw)(const SubsetContext&) = nullptr;
};

absl::StatusOr<const SubsetMethod*> FindSubsetMethod(std::string_view name);

namespace subset_methods {
SubsetMethod BalanceCascade();
SubsetMethod BalancedBagging();
SubsetMethod BalancedBatches();
SubsetMethod EasyEnsemble();
}  // namespace subset_methods

// Each class's rows.
using Pools = std::vector<std::vector<RowId>>;
Pools PoolsOf(const SubsetContext& context);

// The rows that the targets leave of these sizes.
size_t RowsLeft(std::span<const size_t> sizes, std::span<const Target> targets);

// Random under-sampling: in ascending order, the target size from each targeted pool, and all the
// others.
std::vector<RowId> DrawFrom(const Pools& pools, std::span<const Target> targets, bool replacement,
                            const Random& random);

Parameter SubsetCountParameter(std::string name, int64_t standard);

}  // namespace isoclass
