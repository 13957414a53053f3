#include "core/samplers/ensemble/subset_method.h"

#include <algorithm>
#include <numeric>

#include "absl/base/no_destructor.h"
#include "core/base/sort.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/samplers/allocation.h"

namespace isoclass {

absl::StatusOr<std::vector<Target>> SubsetContext::TargetsAt(
    std::span<const size_t> other_sizes) const {
  ISOCLASS_ASSIGN_OR_RETURN(
      Targets targets, ResolveStrategy(strategy, Direction::kUnder, classes, other_sizes, sizes));
  return std::move(targets.classes);
}

absl::Status SubsetContext::Expect(size_t count, size_t rows_each) const {
  if (count * rows_each > most_rows) {
    return Invalid(count, " subsets of ", rows_each, " rows are more than the limit of ", most_rows,
                   " rows in all");
  }
  monitor.BeginPass(count);
  // A list that grows is held up to three times over.
  const size_t bytes = 3 * ((rows_each * sizeof(RowId)) + sizeof(size_t));
  return memory.Claim(static_cast<double>(count * bytes), "the subsets");
}

absl::StatusOr<const SubsetMethod*> FindSubsetMethod(std::string_view name) {
  static const absl::NoDestructor<std::vector<SubsetMethod>> kMethods(
      {subset_methods::BalanceCascade(), subset_methods::BalancedBagging(),
       subset_methods::BalancedBatches(), subset_methods::EasyEnsemble()});
  std::vector<std::string> names;
  for (const SubsetMethod& method : *kMethods) {
    if (LooselyEqual(method.name, name)) return &method;
    names.push_back(method.name);
  }
  return Invalid("there is no subset method ", Quoted(name), SuggestNearest(name, names));
}

Pools PoolsOf(const SubsetContext& context) {
  Pools pools;
  for (size_t label = 0; label < context.sizes.size(); ++label) {
    pools.emplace_back(context.members[label].begin(), context.members[label].end());
  }
  return pools;
}

size_t RowsLeft(std::span<const size_t> sizes, std::span<const Target> targets) {
  size_t rows = std::accumulate(sizes.begin(), sizes.end(), size_t{0});
  for (const Target& target : targets) rows -= sizes[target.label] - target.size;
  return rows;
}

std::vector<RowId> DrawFrom(const Pools& pools, std::span<const Target> targets, bool replacement,
                            const Random& random) {
  std::vector<RowId> rows;
  for (ClassId label = 0; label < pools.size(); ++label) {
    const std::vector<RowId>& pool = pools[label];
    Random own = random.Fork(label);
    if (targets.empty() || targets.front().label != label) {
      rows.insert(rows.end(), pool.begin(), pool.end());
      continue;
    }
    const size_t size = targets.front().size;
    targets = targets.subspan(1);
    if (replacement) {
      for (size_t i = 0; i < size; ++i) rows.push_back(pool[own.Below(pool.size())]);
    } else {
      for (const RowId i : RowsIn(PickDistinct(size, pool.size(), own))) rows.push_back(pool[i]);
    }
  }
  ParallelSort(std::span(rows), std::less());
  return rows;
}

Parameter SubsetCountParameter(std::string name, int64_t standard) {
  return Parameter::Integer(std::move(name), "Subsets.", standard, 1, 100'000);
}

}  // namespace isoclass
