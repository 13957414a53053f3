#include "core/pipeline/excerpt.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/guarded.h"
#include "core/pipeline/labelled_table.h"
#include "core/pipeline/working_set.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

bool HasGroups(const Table& table) { return !table.WithRole(Role::kGroup).columns.empty(); }

absl::Status CheckDivisible(const Plan& plan) {
  for (size_t index = 0; index < plan.size(); ++index) {
    const Division& division = plan[index].method->division;
    const auto& [parameter, values] = division.only_with;
    std::string unless;
    if (division.way != Way::kNever) {
      if (parameter.empty() ||
          std::ranges::count(values, ValueText(plan[index].arguments[parameter])) > 0) {
        continue;
      }
      unless = absl::StrCat(", unless ", parameter, " is ", absl::StrJoin(values, " or "));
    }
    return Invalid(StepName(plan, index), " has to see every row at once", unless,
                   "; on a table that is spread over machines it runs only with a group column");
  }
  return absl::OkStatus();
}

absl::Status CheckWhole(const Whole& whole, const Plan& plan, const LabelledTable& part) {
  if (whole.step.value_or(plan.size()) >= plan.size()) {
    return Invalid("the step must be given, and be below ", plan.size());
  }
  for (const ClassCounts* sizes : {&whole.sizes, &whole.original_sizes}) {
    if (sizes->size() != part.classes.size()) {
      return Invalid("there are ", part.classes.size(), " classes, but ", sizes->size(), " sizes");
    }
    if (std::ranges::max(*sizes) > kMaxRows) {
      return Invalid("a class has ", std::ranges::max(*sizes), " rows; the limit is ", kMaxRows);
    }
  }
  if (whole.summaries.size() != part.data.features.columns.size()) {
    return Invalid("there are ", part.data.features.columns.size(), " features, but ",
                   whole.summaries.size(), " summaries");
  }
  return absl::OkStatus();
}

// Runs the whole's step with `act` in place of its method. It is not called without targets.
absl::StatusOr<ChainResult> RunStep(
    const Table& table, const Job& job, const Whole& whole, Monitor& monitor, const Limits& limits,
    absl::FunctionRef<absl::StatusOr<Outcome>(StepContext&, const Method&)> act) {
  ISOCLASS_ASSIGN_OR_RETURN(const Plan plan, MakePlan(job));
  ISOCLASS_RETURN_IF_ERROR(CheckDivisible(plan));
  ISOCLASS_ASSIGN_OR_RETURN(LabelledTable part,
                            LabelledTable::Of(table, limits.classes, whole.labels));
  if (HasGroups(table)) {
    return Invalid("an excerpt cannot have a group column; send whole groups, without a step");
  }
  ISOCLASS_RETURN_IF_ERROR(WithPlace(CheckWhole(whole, plan, part), "the whole table"));
  ISOCLASS_RETURN_IF_ERROR(part.Admit(job, plan));

  MemoryMeter memory(limits.reserve);
  const ChainOptions options{
      .job = job, .plan = plan, .limits = limits, .memory = memory, .whole = &whole, .run = act};
  RowMask keep(table.rows);
  ISOCLASS_ASSIGN_OR_RETURN(ChainResult result,
                            RunChain(std::move(part.data), part.classes, options, monitor, keep));
  for (Warning& warning : part.warnings) result.report.Add(std::move(warning));
  return result;
}

size_t NeighborsNeeded(const StepContext& step, const Division& division) {
  if (division.way == Way::kRank) return 0;
  size_t count = division.mutual ? 1 : 0;
  for (const std::string& parameter : division.neighbors) {
    count = std::max(count, step.arguments().Count(parameter));
  }
  return std::min(count, step.rows() - 1);
}

// The classes that an excerpt must hold in full.
std::vector<ClassId> ClassesNeeded(const StepContext& step, Way way) {
  if (way == Way::kRank) return {step.Minority()};
  std::vector<ClassId> needed;
  for (const Target& target : step.targets()) {
    if (way == Way::kGrow) needed.push_back(target.label);
  }
  return needed;
}

// Whether its neighbours are the right ones is beyond checking.
absl::Status CheckExcerpt(StepContext& step, const Division& division) {
  const std::vector<ClassId> needed = ClassesNeeded(step, division.way);
  for (ClassId label = 0; label < step.classes().size(); ++label) {
    const size_t present = step.RowsOf(label).size();
    if (present > step.SizeOf(label) ||
        (present < step.SizeOf(label) && std::ranges::binary_search(needed, label))) {
      return Invalid("the excerpt has ", present, " rows of class ",
                     Quoted(step.classes().names()[label]), ", but the whole table has ",
                     step.SizeOf(label));
    }
  }
  const size_t neighbors = NeighborsNeeded(step, division);
  if (step.data().rows() > neighbors) return absl::OkStatus();
  return Invalid("an excerpt of ", step.data().rows(), " rows cannot hold the ", neighbors,
                 " nearest of any");
}

// Refuses what could not run, before anyone gathers it.
absl::Status ClaimExcerpt(StepContext& step, const Method& method) {
  size_t rows = 0;
  for (const ClassId label : ClassesNeeded(step, method.division.way)) rows += step.SizeOf(label);
  const Table& features = step.data().features;
  return step.ClaimMemory(
      DatasetBytes(features, rows) + StepBytes(method, features, rows, rows),
      absl::StrCat("the ", rows, " minority rows that it needs in one place, of ", step.rows(),
                   " in all"));
}

absl::Status PlanDraws(StepContext& step, const Division& division, StepPlan& plan) {
  for (const Target& target : step.targets()) {
    ISOCLASS_RETURN_IF_ERROR(step.ClaimMemory(
        (static_cast<double>(step.SizeOf(target.label)) / 8) +
            (2 * static_cast<double>(target.size) * sizeof(RowId)),
        absl::StrCat("drawing ", target.size, " of ", step.SizeOf(target.label), " rows")));
    plan.draws.push_back(division.draw(step, target));
  }
  return absl::OkStatus();
}

absl::Status PlanLosses(StepContext& step, std::span<const size_t> losses, StepPlan& plan) {
  if (!std::ranges::equal(losses, step.sizes(), std::less_equal())) {
    return Invalid("each class needs a number of losses, at most its size");
  }
  Cleaning cleaning(step);
  ISOCLASS_RETURN_IF_ERROR(cleaning.Settle(losses, step.targets()).status());
  plan.sizes_after.assign(cleaning.sizes().begin(), cleaning.sizes().end());
  return std::move(cleaning).Finish().status();
}

absl::Status FillPlan(StepContext& step, const Method& method, std::span<const size_t> losses,
                      StepPlan& plan) {
  const Division& division = method.division;
  const Way way = division.way;
  for (const Target& target : step.targets()) {
    if (way == Way::kRank && target.size == step.SizeOf(target.label)) continue;
    plan.targets.push_back(target.label);
    plan.sizes_after[target.label] = target.size;
    // The calls that score give no warnings.
    if (division.score == nullptr || division.neighbors.empty() || target.size == 0) continue;
    const size_t available = way == Way::kRank ? step.SizeOf(step.Minority()) : step.rows() - 1;
    ISOCLASS_RETURN_IF_ERROR(
        step.NeighborCount(division.neighbors.front(), available, target.label).status());
  }
  if (plan.targets.empty()) return absl::OkStatus();
  plan.way = way;
  plan.neighbors = NeighborsNeeded(step, division);
  plan.mutual = division.mutual;
  plan.minority = step.Minority();
  plan.majority = step.Majority();
  if (way == Way::kDraw) return PlanDraws(step, division, plan);
  if (way == Way::kClean && !losses.empty()) return PlanLosses(step, losses, plan);
  return ClaimExcerpt(step, method);
}

}  // namespace

absl::StatusOr<StepPlan> PlanStep(const Table& table, const Job& job, const Whole& whole,
                                  std::span<const size_t> losses, Monitor& monitor,
                                  const Limits& limits) {
  return Guarded(monitor, [&]() -> absl::StatusOr<StepPlan> {
    ISOCLASS_ASSIGN_OR_RETURN(const Plan steps, MakePlan(job));
    StepPlan plan{.sizes_after = whole.sizes};
    for (const PlannedStep& step : steps) plan.methods.push_back(step.method->name);
    if (!whole.step) {
      if (!HasGroups(table)) ISOCLASS_RETURN_IF_ERROR(CheckDivisible(steps));
      ISOCLASS_ASSIGN_OR_RETURN(const LabelledTable rows, LabelledTable::Of(table, limits.classes));
      plan.classes = rows.classes.names();
      return plan;
    }
    const auto fill = [&](StepContext& step, const Method& method) -> absl::StatusOr<Outcome> {
      ISOCLASS_RETURN_IF_ERROR(FillPlan(step, method, losses, plan));
      return Outcome();
    };
    ISOCLASS_ASSIGN_OR_RETURN(ChainResult result,
                              RunStep(table, job, whole, monitor, limits, fill));
    plan.classes = std::move(result.report.classes);
    plan.warnings = std::move(result.report.warnings);
    return plan;
  });
}

absl::StatusOr<Scores> ScoreRows(const Table& excerpt, const Job& job, const Whole& whole,
                                 Monitor& monitor, const Limits& limits) {
  return Guarded(monitor, [&]() -> absl::StatusOr<Scores> {
    Scores scores;
    const auto score = [&](StepContext& step, const Method& method) -> absl::StatusOr<Outcome> {
      if (method.division.score == nullptr) return Invalid("this method does not score rows");
      ISOCLASS_RETURN_IF_ERROR(CheckExcerpt(step, method.division));
      ISOCLASS_ASSIGN_OR_RETURN(scores, method.division.score(step));
      return Outcome();
    };
    ISOCLASS_RETURN_IF_ERROR(RunStep(excerpt, job, whole, monitor, limits, score).status());
    return scores;
  });
}

absl::StatusOr<ChainResult> GrowExcerpt(const Table& excerpt, const Job& job, const Whole& whole,
                                        Monitor& monitor, const Limits& limits) {
  const auto grow = [](StepContext& step, const Method& method) -> absl::StatusOr<Outcome> {
    if (method.division.way != Way::kGrow) return Invalid("this method does not grow an excerpt");
    ISOCLASS_RETURN_IF_ERROR(CheckExcerpt(step, method.division));
    return method.run(step);
  };
  return RunStep(excerpt, job, whole, monitor, limits, grow);
}

}  // namespace isoclass
