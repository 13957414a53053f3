#include "core/pipeline/subsets.h"

#include "core/base/status.h"
#include "core/job/guarded.h"
#include "core/pipeline/labelled_table.h"
#include "core/pipeline/plan.h"

namespace isoclass {
namespace {

// Labels, each class's rows, and a bootstrap sample of them as it grows.
constexpr double kBytesPerRow = 48;

absl::StatusOr<Subsets> Draw(const Table& table, const Job& job, Monitor& monitor,
                             const Limits& limits) {
  ISOCLASS_ASSIGN_OR_RETURN(const SubsetPlan plan, SubsetPlan::Of(job));
  if (!table.WithRole(Role::kGroup).columns.empty()) {
    return Invalid("subsets are drawn from the whole table, so it can have no group column");
  }
  MemoryMeter memory(limits.reserve);
  ISOCLASS_RETURN_IF_ERROR(
      memory.Claim(kBytesPerRow * static_cast<double>(table.rows), "each class's rows"));
  ISOCLASS_ASSIGN_OR_RETURN(const LabelledTable input, LabelledTable::Of(table, limits.classes));
  for (const std::string& label : LabelsIn(plan.strategy)) {
    ISOCLASS_RETURN_IF_ERROR(WithPlace(input.classes.Find(label).status(), "sampling_strategy"));
  }
  monitor.Set({.stage = plan.method->name});
  absl::StatusOr<Subsets> subsets =
      plan.method->draw({.data = input.data,
                         .classes = input.classes,
                         .sizes = input.sizes,
                         .members = RowsByCode(input.data.labels, input.sizes.size()),
                         .strategy = plan.strategy,
                         .arguments = plan.arguments,
                         .scale = job.scale,
                         .random = Random(job.seed),
                         .most_rows = limits.output_rows,
                         .memory = memory,
                         .monitor = monitor});
  ISOCLASS_RETURN_IF_ERROR(WithPlace(subsets.status(), plan.method->name));
  return subsets;
}

}  // namespace

absl::StatusOr<SubsetPlan> SubsetPlan::Of(const Job& job) {
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<Step> steps, StepsOf(job));
  if (steps.size() != 1) return Invalid("subsets come from one method, not ", steps.size());
  Step& step = steps.front();
  ISOCLASS_ASSIGN_OR_RETURN(const SubsetMethod* method, FindSubsetMethod(step.method));
  ISOCLASS_ASSIGN_OR_RETURN(Arguments arguments,
                            BindStep(step, method->name, Direction::kUnder, method->parameters));
  return SubsetPlan{method, std::move(step.strategy), std::move(arguments)};
}

absl::StatusOr<Subsets> DrawSubsets(const Table& table, const Job& job, Monitor& monitor,
                                    const Limits& limits) {
  return Guarded(monitor, [&] { return Draw(table, job, monitor, limits); });
}

}  // namespace isoclass
