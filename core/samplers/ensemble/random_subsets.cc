// Independent random under-sampling: of the table (EasyEnsemble; Liu, Wu and Zhou 2009), or of a
// bootstrap sample of it (balanced bagging).

#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/ensemble/subset_method.h"

namespace isoclass {
namespace {

std::vector<Parameter> Parameters() {
  return {SubsetCountParameter("n_subsets", 10),
          Parameter::Flag("replacement", "Whether under-sampling may draw a row again.")};
}

// Drawn again until it has every class.
absl::StatusOr<Pools> Bootstrap(const SubsetContext& context, Random random) {
  constexpr int kAttempts = 1000;
  const std::vector<ClassId>& labels = context.data.labels;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Pools pools(context.sizes.size());
    for (size_t draw = 0; draw < labels.size(); ++draw) {
      if (draw % 65'536 == 0) ISOCLASS_RETURN_IF_ERROR(context.monitor.Check());
      const size_t row = random.Below(labels.size());
      pools[labels[row]].push_back(static_cast<RowId>(row));
    }
    if (std::ranges::none_of(pools, &std::vector<RowId>::empty)) return pools;
  }
  return Invalid("none of ", kAttempts,
                 " bootstrap samples had every class, as so many are tiny; use easy_ensemble");
}

absl::StatusOr<std::vector<Target>> TargetsIn(const SubsetContext& context, const Pools& pools) {
  std::vector<size_t> sizes;
  for (const std::vector<RowId>& pool : pools) sizes.push_back(pool.size());
  if (!std::holds_alternative<ClassSizes>(context.strategy)) return context.TargetsAt(sizes);
  // A size that suits the table may be more than a bootstrap sample has.
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<Target> targets, context.TargetsAt(context.sizes));
  for (Target& target : targets) target.size = std::min(target.size, sizes[target.label]);
  return targets;
}

template <bool kBootstrap>
absl::StatusOr<Subsets> Draw(const SubsetContext& context) {
  const size_t count = context.arguments.Count("n_subsets");
  Pools pools = PoolsOf(context);
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<Target> targets, TargetsIn(context, pools));
  ISOCLASS_RETURN_IF_ERROR(context.Expect(count, RowsLeft(context.sizes, targets)));
  Subsets subsets;
  for (size_t i = 0; i < count; ++i) {
    ISOCLASS_RETURN_IF_ERROR(context.monitor.Check());
    const Random random = context.random.Fork(i);
    if (kBootstrap) {
      ISOCLASS_ASSIGN_OR_RETURN(pools, Bootstrap(context, random.Fork(kMaxClasses)));
      ISOCLASS_ASSIGN_OR_RETURN(targets, TargetsIn(context, pools));
    }
    subsets.Add(DrawFrom(pools, targets, context.arguments.Flag("replacement"), random));
    context.monitor.Advance(1);
  }
  return subsets;
}

}  // namespace

SubsetMethod subset_methods::BalancedBagging() {
  return {.name = "balanced_bagging", .parameters = Parameters(), .draw = Draw<true>};
}

SubsetMethod subset_methods::EasyEnsemble() {
  return {.name = "easy_ensemble", .parameters = Parameters(), .draw = Draw<false>};
}

}  // namespace isoclass
