#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/folds.h"
#include "core/models/trees.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

// Splits `rows` into parts, and returns those that most of the parts' trees get wrong.
absl::StatusOr<std::vector<RowId>> Noisy(StepContext& step, const TreeData& trees,
                                         std::vector<RowId> rows, Random random) {
  const size_t count = std::min(step.arguments().Count("n_parts"), rows.size());
  const RowsByCode by_part(StratifiedFolds(Pick(step.data().labels, rows), count, random), count);
  std::vector<std::vector<RowId>> parts(count);
  for (size_t part = 0; part < count; ++part) parts[part] = Pick(rows, by_part[part]);

  // A row that half of the trees get right is settled, so the second wave judges few.
  const std::vector<ClassId>& labels = step.data().labels;
  std::vector<size_t> right(labels.size());
  const size_t wave = DivideUp(count, 2);
  for (size_t first = 0; first < count; first += wave) {
    std::vector<RowMask> verdicts(std::min(wave, count - first), RowMask(labels.size()));
    ParallelEach(verdicts.size(), [&](size_t i) {
      trees.Grow({parts[first + i], rows}, step.monitor(), [&](RowId row, Leafmates mates) {
        verdicts[i][row] = mates.commonest == labels[row] ? 1 : 0;
      });
    });
    ISOCLASS_RETURN_IF_ERROR(step.monitor().Check());
    for (const RowMask& is_right : verdicts) {
      for (const RowId row : rows) right[row] += is_right[row];
    }
    std::erase_if(rows, [&](RowId row) { return 2 * right[row] >= count; });
  }
  return rows;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  constexpr size_t kQuietRounds = 3;
  const TreeData trees(step.metric(), step.data());
  const size_t parts = step.arguments().Count("n_parts");
  const size_t rows = step.data().rows();
  // Each tree also judges every row.
  const double bytes = TreeData::BytesFor(DivideUp(rows, parts) + rows) *
                       static_cast<double>(std::min(parts, ThreadCount()));
  ISOCLASS_RETURN_IF_ERROR(
      step.ClaimMemory(bytes + static_cast<double>(parts * rows), "its trees"));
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
              "trees are grown in full, and the defaults are ours. They tell 256 categories of a "
              "column apart, and more share those places.",
          .direction = Direction::kClean,
          .parameters = {Parameter::Integer("n_parts", "Parts, and so trees, in each round.", 9, 2,
                                            100)},
          .run = Run};
}

}  // namespace isoclass
