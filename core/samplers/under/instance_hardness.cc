#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/warning.h"
#include "core/models/folds.h"
#include "core/models/trees.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/under/selection.h"

namespace isoclass {
namespace {

constexpr size_t kTrees = 100;

// For each row of the class, the chance of its own class by a forest that has not seen it.
absl::StatusOr<std::vector<double>> OutOfFoldChances(StepContext& step, const TreeData& trees,
                                                     ClassId label) {
  const std::vector<ClassId>& labels = step.data().labels;
  const size_t smallest = step.SizeOf(step.Minority());
  const size_t count = std::min(step.arguments().Count("cv"), smallest);
  if (smallest < 2) {
    return Invalid("class ", Quoted(step.classes().names()[step.Minority()]),
                   " has one row, and cross-validation needs two");
  }
  if (count < step.arguments().Count("cv")) {
    ISOCLASS_RETURN_IF_ERROR(step.Warn(
        warning_code::kFewerFolds, label,
        absl::StrCat("is judged in ", count, " folds, as the minority has no more rows")));
  }
  const std::vector<int32_t> folds = StratifiedFolds(labels, count, step.SharedRandom());
  const std::span<const RowId> rows = step.RowsOf(label);
  const RowsByCode held_out(Pick(folds, rows), count);
  RowMask positive(labels.size());
  for (const RowId row : rows) positive[row] = 1;

  std::vector<double> chances(rows.size());
  std::vector<absl::Status> statuses(count);
  ParallelEach(count, [&](size_t fold) {
    const std::vector<RowId> training =
        RowsWhere(labels.size(), [&](RowId row) { return std::cmp_not_equal(folds[row], fold); });
    const ForestOptions options{.trees = kTrees, .seed = step.RandomFor(label).Fork(fold).Bits()};
    const auto predicted =
        trees.Predict(training, positive, Pick(rows, held_out[fold]), options, step.monitor());
    statuses[fold] = predicted.status();
    for (size_t i = 0; predicted.ok() && i < predicted->size(); ++i)
      chances[held_out[fold][i]] = (*predicted)[i];
  });
  for (const absl::Status& status : statuses) ISOCLASS_RETURN_IF_ERROR(status);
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
  std::optional<TreeData> trees;
  if (given == nullptr) {
    trees.emplace(step.metric(), step.data().features);
    const auto at_once = static_cast<double>(std::min(step.arguments().Count("cv"), ThreadCount()));
    ISOCLASS_RETURN_IF_ERROR(step.ClaimMemory(
        at_once * trees->BytesFor(step.data().rows(), {.trees = kTrees}), "its forests"));
  }
  return ShrinkEachClass(step, [&](const Target& target, Outcome&) -> absl::StatusOr<RowMask> {
    ISOCLASS_ASSIGN_OR_RETURN(std::vector<double> scores,
                              trees ? OutOfFoldChances(step, *trees, target.label)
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
              "The forest is LightGBM's, with 100 trees. The count is met exactly, ties going to "
              "the earlier row; imbalanced-learn keeps every tie, which can be most of a class.",
          .direction = Direction::kUnder,
          .parameters = {Parameter::Integer("cv", "Folds.", 5, 2, 100),
                         Parameter::Word("probabilities",
                                         "A feature that holds each row's probability of its own "
                                         "class, to use instead of the forest.")},
          .run = Run};
}

}  // namespace isoclass
