#include <algorithm>
#include <atomic>
#include <functional>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/warning.h"
#include "core/models/folds.h"
#include "core/models/trees.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/selection.h"

namespace isoclass {
namespace {

constexpr size_t kTrees = 100;

// For each row of a targeted class, the chance of that class by a forest that has not seen the row.
absl::StatusOr<std::vector<double>> OutOfFoldChances(StepContext& step) {
  const std::vector<ClassId>& labels = step.data().labels;
  const size_t smallest = step.SizeOf(step.Minority());
  const size_t count = std::min(step.arguments().Count("cv"), smallest);
  RowMask is_judged(step.classes().size());
  for (const Target& target : step.targets()) {
    if (target.size == 0 || target.size == step.SizeOf(target.label)) continue;
    is_judged[target.label] = 1;
    if (smallest < 2) {
      return Invalid("class ", Quoted(step.classes().names()[step.Minority()]),
                     " has one row, and cross-validation needs two");
    }
    if (count < step.arguments().Count("cv")) {
      ISOCLASS_RETURN_IF_ERROR(step.Warn(
          warning_code::kFewerFolds, target.label,
          absl::StrCat("is judged in ", count, " folds, as the minority has no more rows")));
    }
  }
  if (RowsIn(is_judged).empty()) return std::vector<double>();
  ISOCLASS_RETURN_IF_ERROR(step.ClaimMemory(
      static_cast<double>(ThreadCount()) * TreeData::BytesFor(labels.size()), "its trees"));
  const TreeData trees(step.metric(), step.data());
  const std::vector<int32_t> folds = StratifiedFolds(labels, count, step.SharedRandom());

  // Whole numbers, whose sum is the same in any order.
  constexpr double kUnit = 0x1p24;
  std::vector<std::atomic<uint32_t>> sums(labels.size());
  const auto add = [&](RowId row, Leafmates mates) {
    // Half a row of doubt ranks a large pure leaf above a small one, or most rows would tie.
    const double chance = (mates.of_its_class + 0.5) / (mates.all + 1.0);
    sums[row].fetch_add(static_cast<uint32_t>(chance * kUnit), std::memory_order_relaxed);
  };
  for (size_t fold = 0; fold < count; ++fold) {
    const auto is_held = [&](RowId row) { return std::cmp_equal(folds[row], fold); };
    const std::vector<RowId> training = RowsWhere(labels.size(), std::not_fn(is_held));
    const std::vector<RowId> queries = RowsWhere(
        labels.size(), [&](RowId row) { return is_held(row) && is_judged[labels[row]] != 0; });
    const Random random = step.RandomFor(0).Fork(fold);
    ParallelEach(kTrees, [&](size_t tree) {
      trees.Grow({training, queries, random.Fork(tree)}, step.monitor(), add);
    });
    ISOCLASS_RETURN_IF_ERROR(step.monitor().Check());
  }
  std::vector<double> chances(labels.size());
  for (size_t row = 0; row < chances.size(); ++row) chances[row] = sums[row] / (kUnit * kTrees);
  return chances;
}

absl::StatusOr<std::vector<double>> GivenChances(StepContext& step, const std::string& name,
                                                 ClassId label) {
  const std::vector<Column>& columns = step.data().features.columns;
  const auto column = std::ranges::find(columns, name, &Column::name);
  if (column == columns.end() || !column->field().is_numeric()) {
    return Invalid("probabilities must name a numeric feature, and ", Quoted(name), " is none");
  }
  std::vector<double> chances;
  for (const RowId row : step.RowsOf(label)) {
    if (column->IsNull(row))
      return Invalid("row ", step.data().ParentOf(row), " of column ", Quoted(name), " is null");
    chances.push_back(column->Visit([&](auto cells) { return static_cast<double>(cells[row]); }));
  }
  return chances;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const auto* given = std::get_if<std::string>(&step.arguments()["probabilities"]);
  std::vector<double> chances;
  if (given == nullptr) {
    ISOCLASS_ASSIGN_OR_RETURN(chances, OutOfFoldChances(step));
  }
  return ShrinkEachClass(step, [&](const Target& target, Outcome&) -> absl::StatusOr<RowMask> {
    ISOCLASS_ASSIGN_OR_RETURN(std::vector<double> scores,
                              given == nullptr ? Pick(chances, step.RowsOf(target.label))
                                               : GivenChances(step, *given, target.label));
    for (double& score : scores) score = -score;
    return KeepLowest(scores, target.size);
  });
}

}  // namespace

Method methods::InstanceHardness() {
  return {.name = "instance_hardness",
          .summary = "Keeps the rows whose class a cross-validated random forest is surest of.",
          .citation = "Smith, Martinez and Giraud-Carrier 2014",
          .notes =
              "The forest has 100 trees, grown as those of ipf are. The count is met exactly, ties "
              "going to the earlier row; imbalanced-learn keeps every tie, which can be most of a "
              "class.",
          .direction = Direction::kUnder,
          .parameters = {Parameter::Integer("cv", "Folds.", 5, 2, 100),
                         Parameter::Word("probabilities",
                                         "A feature that holds each row's probability of its own "
                                         "class, to use instead of the forest.")},
          .run = Run};
}

}  // namespace isoclass
