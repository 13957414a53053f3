#include "core/pipeline/resample.h"

#include <algorithm>
#include <chrono>
#include <iterator>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/job/guarded.h"
#include "core/pipeline/chain.h"
#include "core/pipeline/excerpt.h"
#include "core/pipeline/labelled_table.h"
#include "core/pipeline/working_set.h"
#include "core/table/codebook.h"

namespace isoclass {
namespace {

constexpr double kBytesPerRecipe = 2048;

// Adds one group's report to that of the whole table.
void Merge(Report part, const Classes& classes, Report& whole) {
  for (size_t index = 0; index < part.steps.size(); ++index) {
    const StepReport& step = part.steps[index];
    whole.steps[index].seconds += step.seconds;
    for (size_t c = 0; c < part.classes.size(); ++c) {
      const ClassId label = *classes.Find(part.classes[c]);
      whole.steps[index].before[label] += step.before[c];
      whole.steps[index].after[label] += step.after[c];
    }
  }
  for (Warning& warning : part.warnings) whole.Add(std::move(warning));
  whole.unlisted_warnings += part.unlisted_warnings;
}

// A group's result is that of its rows as a table of their own.
absl::StatusOr<ChainResult> RunGroup(const Table& table, std::span<const RowId> rows,
                                     const ChainOptions& options, Monitor& monitor, RowMask& keep) {
  Dataset data{.features = table.WithRole(Role::kFeature).Take(rows),
               .lineage = {.parent = {rows.begin(), rows.end()}}};
  const Table label = table.WithRole(Role::kLabel).Take(rows);
  ISOCLASS_ASSIGN_OR_RETURN(const Classes classes,
                            Classes::Of(label.columns.front(), rows.size(), data.labels));
  return RunChain(std::move(data), classes, options, monitor, keep);
}

absl::StatusOr<ChainResult> RunGroups(const Table& table, const Column& group_column,
                                      const Classes& classes, const ChainOptions& options,
                                      Monitor& monitor, RowMask& keep) {
  ISOCLASS_ASSIGN_OR_RETURN(const Codebook groups, Codebook::Of(group_column, table.rows));
  const RowsByCode members(groups.EncodeAll<int32_t>(group_column, table.rows), groups.size());
  // Until the end, each group keeps a copy of its rows and, for each class, a recipe for new ones.
  const size_t recipes = std::min(table.rows, groups.size() * classes.size());
  ISOCLASS_RETURN_IF_ERROR(options.memory.Claim(
      (2 * DatasetBytes(table, table.rows)) +
          (static_cast<double>(recipes) * (kBytesPerRecipe + DatasetBytes(table, 0))),
      absl::StrCat(groups.size(), " groups")));
  ChainResult whole{.report = {.classes = classes.names()}};
  for (const PlannedStep& step : options.plan) {
    const ClassCounts none(classes.size());
    whole.report.steps.push_back({step.method->name, none, none});
  }
  monitor.Set({.stage = absl::StrCat(groups.size(), " groups"), .total = table.rows});

  // In waves, so that a table of very many groups holds few unmerged reports.
  constexpr size_t kWave = 1024;
  for (size_t first = 0; first < groups.size(); first += kWave) {
    std::vector<absl::StatusOr<ChainResult>> results(std::min(kWave, groups.size() - first));
    ParallelEach(results.size(), [&](size_t i) {
      if (monitor.cancelled()) return;
      const std::span<const RowId> rows = members[first + i];
      ChainOptions own = options;
      own.group = group_column.Text(rows.front());
      Monitor quiet(monitor.stop_token());
      results[i] = RunGroup(table, rows, own, quiet, keep);
      monitor.Advance(rows.size());
    });
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    for (absl::StatusOr<ChainResult>& result : results) {
      ISOCLASS_RETURN_IF_ERROR(result.status());
      std::ranges::move(result->added, std::back_inserter(whole.added));
      Merge(std::move(result->report), classes, whole.report);
    }
  }
  ISOCLASS_RETURN_IF_ERROR(CheckOutputRows(Total(whole.report.after()), options.limits));
  return whole;
}

absl::StatusOr<ChainResult> RunAllSteps(const Table& table, const Job& job, const Whole& whole,
                                        Monitor& monitor, const Limits& limits, RowMask& keep) {
  ISOCLASS_ASSIGN_OR_RETURN(const Plan plan, MakePlan(job));
  ISOCLASS_ASSIGN_OR_RETURN(LabelledTable input,
                            LabelledTable::Of(table, limits.classes, whole.labels));
  ISOCLASS_RETURN_IF_ERROR(input.Admit(job, plan));
  auto& [data, classes, sizes, warnings] = input;

  MemoryMeter memory(limits.reserve);
  ISOCLASS_RETURN_IF_ERROR(
      memory.Expect(WorkingSet(plan, data.features, classes, sizes), "the steps' working copies"));
  const ChainOptions options{.job = job, .plan = plan, .limits = limits, .memory = memory};
  const Table group = table.WithRole(Role::kGroup);
  if (group.columns.empty() && !whole.labels.empty()) {
    return Invalid("rows of a larger table need a step to run, or a group column");
  }
  ISOCLASS_ASSIGN_OR_RETURN(
      ChainResult result,
      group.columns.empty()
          ? RunChain(std::move(data), classes, options, monitor, keep)
          : RunGroups(table, group.columns.front(), classes, options, monitor, keep));
  for (const Warning& warning : warnings) result.report.Add(warning);
  return result;
}

absl::StatusOr<Resampling> Run(const Table& table, const Job& job, Monitor& monitor,
                               const Limits& limits, const Part& part) {
  const auto start = std::chrono::steady_clock::now();
  const Whole whole = part.whole.value_or(Whole());
  RowMask keep(std::min(table.rows, kMaxRows), whole.step ? 1 : 0);
  ISOCLASS_ASSIGN_OR_RETURN(ChainResult result,
                            whole.step ? GrowExcerpt(table, job, whole, monitor, limits)
                                       : RunAllSteps(table, job, whole, monitor, limits, keep));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  result.report.seconds = taken.count();
  Resampling resampling(table, std::move(keep), std::move(result.added), std::move(result.report),
                        part.added);
  if (whole.step) {
    ISOCLASS_RETURN_IF_ERROR(CheckOutputRows(table.rows + resampling.added_rows(), limits));
  }
  return resampling;
}

}  // namespace

Resampling::Resampling(Table input, RowMask keep, std::vector<NewRows> added, Report report,
                       std::optional<RowRange> wanted)
    : input_(std::move(input)),
      keep_(std::move(keep)),
      added_(std::move(added)),
      report_(std::move(report)) {
  size_t all = 0;
  for (const NewRows& rows : added_) ends_.push_back(all += rows.count);
  const auto [first, count] = wanted.value_or(RowRange{0, all});
  wanted_ = {first, std::min(count, all - std::min(first, all))};
}

void Resampling::WriteAdded(size_t first, size_t count, Table& table, Lineage& lineage,
                            size_t at) const {
  first += wanted_.first;
  Table features = table.WithRole(Role::kFeature);
  size_t part = std::ranges::upper_bound(ends_, first) - ends_.begin();
  for (size_t done = 0; done < count; ++part) {
    const size_t left_in_part = ends_[part] - (first + done);
    const size_t size = std::min(count - done, left_in_part);
    added_[part].Write(added_[part].count - left_in_part, size, features, lineage, at + done);
    done += size;
  }
  // A row has its parent's label and group.
  for (size_t j = 0; j < table.columns.size(); ++j) {
    if (table.columns[j].field().role == Role::kFeature) continue;
    ParallelBlocks(count, 32'768, [&](size_t begin, size_t end) {
      table.columns[j].CopyRows(at + begin, input_.columns[j],
                                std::span(lineage.parent).subspan(at + begin, end - begin));
    });
  }
}

absl::StatusOr<Resampling> Resample(const Table& table, const Job& job, Monitor& monitor,
                                    const Limits& limits, const Part& part) {
  return Guarded(monitor, [&] { return Run(table, job, monitor, limits, part); });
}

}  // namespace isoclass
