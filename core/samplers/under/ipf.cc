#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/folds.h"
#include "core/models/trees.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

constexpr ForestOptions kTree{.leaves = 1024};

// For each of `rows`, whether a tree grown on `training` gets it wrong. With several classes there
// is one tree for each, and the surest wins.
absl::StatusOr<RowMask> Mistakes(StepContext& step, const TreeData& trees,
                                 std::span<const RowId> training, std::span<const RowId> rows) {
  const std::vector<ClassId>& labels = step.data().labels;
  std::vector<RowId> classes;
  for (const RowId row : training) classes.push_back(labels[row]);
  SortDistinct(classes);
  // Between two classes, one tree says it all.
  const bool two = classes.size() == 2;
  std::vector<std::pair<double, RowId>> surest(rows.size(), {two ? 0.5 : -1, classes.front()});
  RowMask positive(labels.size());
  for (const RowId label : std::span(classes).subspan(two ? 1 : 0)) {
    for (const RowId row : training) positive[row] = labels[row] == label ? 1 : 0;
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<double> chances,
                              trees.Predict(training, positive, rows, kTree, step.monitor()));
    for (size_t i = 0; i < rows.size(); ++i) {
      if (chances[i] > surest[i].first) surest[i] = {chances[i], label};
    }
  }
  RowMask wrong(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) wrong[i] = surest[i].second != labels[rows[i]] ? 1 : 0;
  return wrong;
}

// Splits `rows` into parts, and returns those that most of the parts' trees get wrong.
absl::StatusOr<std::vector<RowId>> Noisy(StepContext& step, const TreeData& trees,
                                         std::vector<RowId> rows, Random random) {
  const size_t count = std::min(step.arguments().Count("n_parts"), rows.size());
  const RowsByCode by_part(StratifiedFolds(Pick(step.data().labels, rows), count, random), count);
  std::vector<std::vector<RowId>> parts(count);
  for (size_t part = 0; part < count; ++part) parts[part] = Pick(rows, by_part[part]);

  // A row that half of the trees get right is settled, so the second wave judges few.
  std::vector<size_t> right(step.data().rows());
  const size_t wave = DivideUp(count, 2);
  for (size_t first = 0; first < count; first += wave) {
    std::vector<absl::StatusOr<RowMask>> wrong(std::min(wave, count - first));
    ParallelEach(wrong.size(),
                 [&](size_t i) { wrong[i] = Mistakes(step, trees, parts[first + i], rows); });
    for (const auto& mistakes : wrong) {
      ISOCLASS_RETURN_IF_ERROR(mistakes.status());
      for (size_t i = 0; i < rows.size(); ++i) right[rows[i]] += 1 - (*mistakes)[i];
    }
    std::erase_if(rows, [&](RowId row) { return 2 * right[row] >= count; });
  }
  return rows;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  constexpr size_t kQuietRounds = 3;
  const TreeData trees(step.metric(), step.data().features);
  const size_t parts = step.arguments().Count("n_parts");
  const size_t rows = step.data().rows();
  // Each tree also judges every row.
  const double bytes =
      trees.BytesFor(DivideUp(rows, parts), kTree) + (32 * static_cast<double>(rows));
  ISOCLASS_RETURN_IF_ERROR(
      step.ClaimMemory(bytes * static_cast<double>(std::min(parts, ThreadCount())), "its trees"));
  Cleaning cleaning(step);
  for (size_t round = 0, quiet = 0; quiet < kQuietRounds; ++round) {
    ISOCLASS_ASSIGN_OR_RETURN(
        const std::vector<RowId> noisy,
        Noisy(step, trees, RowsIn(cleaning.present()), step.SharedRandom().Fork(round)));
    ISOCLASS_ASSIGN_OR_RETURN(const Cleaning::Pass pass, cleaning.Remove(noisy, step.targets()));
    if (pass.spared_a_class) break;
    quiet = 100 * pass.removed < step.data().rows() ? quiet + 1 : 0;
  }
  return std::move(cleaning).Finish();
}

}  // namespace

Method methods::Ipf() {
  return {.name = "ipf",
          .summary =
              "Iterative partitioning filter: removes rows that most trees, each grown on a part, "
              "get wrong.",
          .citation = "Khoshgoftaar and Rebours 2007",
          .notes =
              "It stops after three rounds in a row that each remove under 1% of the rows. The "
              "trees are LightGBM's, and the defaults are ours.",
          .direction = Direction::kClean,
          .parameters = {Parameter::Integer("n_parts", "Parts, and so trees, in each round.", 9, 2,
                                            100)},
          .run = Run};
}

}  // namespace isoclass
