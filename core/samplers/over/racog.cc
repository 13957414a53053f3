// racog and wracog: new rows are states of Gibbs chains, one started at each row of the class.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/job/warning.h"
#include "core/models/discrete_tree.h"
#include "core/models/folds.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

using Level = DiscreteTree::Level;

// States that will become rows, each with the row at which its chain started.
struct States {
  void Add(RowId start, std::span<const Level> state) {
    starts.push_back(start);
    levels.insert(levels.end(), state.begin(), state.end());
  }

  std::vector<RowId> starts;
  std::vector<Level> levels;
};

absl::StatusOr<std::shared_ptr<const DiscreteTree>> FitTree(Growth& growth) {
  const size_t row_bytes = sizeof(RowId) + (growth.features().columns.size() * sizeof(Level));
  ISOCLASS_RETURN_IF_ERROR(growth.step.ClaimMemory(
      static_cast<double>(growth.rows.count * row_bytes), "its chains' states"));
  ISOCLASS_ASSIGN_OR_RETURN(DiscreteTree tree,
                            DiscreteTree::Fit(growth.features(), growth.arguments().Count("n_bins"),
                                              growth.step.monitor()));
  return std::make_shared<const DiscreteTree>(std::move(tree));
}

// Each cell is that of a random real row with the state's level.
void DrawStates(NewRows& rows, const std::shared_ptr<const DiscreteTree>& tree, States all) {
  const auto states = std::make_shared<const States>(std::move(all));
  rows.count = states->starts.size();
  rows.origin = [states](size_t index, Random&) { return Origin{.parent = states->starts[index]}; };
  rows.donates_numbers = true;
  rows.donor = [tree, states](size_t index, const Origin&, size_t column, Random& random) {
    return tree->RowWith(column, states->levels[(index * tree->columns()) + column], random);
  };
}

absl::Status GrowByRacog(Growth& growth) {
  ISOCLASS_ASSIGN_OR_RETURN(const auto tree, FitTree(growth));
  const size_t lag = growth.arguments().Count("lag");
  const size_t first_sweep = ((growth.arguments().Count("burn_in") / lag) + 1) * lag;
  const size_t per_chain = DivideUp(growth.rows.count, growth.size());
  const RowMask chosen =
      PickDistinct(growth.rows.count, per_chain * growth.size(), growth.RandomFor(0));
  const Monitor& monitor = growth.step.monitor();
  std::vector<States> chains(growth.size());
  ParallelEach(chains.size(), [&](size_t chain) {
    Random random = growth.RandomFor(1).Fork(chain);
    std::vector<Level> state = tree->StateOf(static_cast<RowId>(chain));
    for (size_t visit = 0; visit < per_chain; ++visit) {
      for (size_t sweep = visit == 0 ? first_sweep : lag; sweep > 0 && !monitor.cancelled();
           --sweep)
        tree->Sweep(state, random);
      if (chosen[(chain * per_chain) + visit] != 0)
        chains[chain].Add(static_cast<RowId>(chain), state);
    }
  });
  States all;
  for (const States& chain : chains) {
    all.starts.insert(all.starts.end(), chain.starts.begin(), chain.starts.end());
    all.levels.insert(all.levels.end(), chain.levels.begin(), chain.levels.end());
  }
  DrawStates(growth.rows, tree, std::move(all));
  return monitor.Check();
}

// A nearest-neighbour classifier that only ever gains rows of one class.
class GrowingClassifier {
 public:
  GrowingClassifier(StepContext& step, ClassId label, std::span<const RowId> training)
      : step_(step),
        label_(label),
        labels_(Pick(step.data().labels, training)),
        points_(step.metric().Load(step.data().features, training)),
        search_({step.metric(), points_}, labels_, 20 * step.SizeOf(label), step.monitor()) {}

  void Add(Points rows) {
    if (rows.size() == 0) return;
    added_.push_back(std::make_unique<ReferenceSearch>(PointSource(step_.metric(), rows),
                                                       std::span<const ClassId>(), rows.size(),
                                                       step_.monitor()));
  }

  // Which of `rows`, all of the class, it gets wrong, with how near a row of the class must be to
  // put each right.
  struct Mistakes {
    std::vector<RowId> rows;
    std::vector<double> limits;
  };

  absl::StatusOr<Mistakes> MistakesOn(const Points& rows) const {
    ISOCLASS_ASSIGN_OR_RETURN(
        const Matches nearest,
        search_.Nearest(rows, {.queries = AllRows(rows.size()), .label = label_}));
    Mistakes mistakes{.rows = RowsWhere(rows.size(), [&](RowId i) {
                        return labels_[nearest.all[i].row] != label_;
                      })};
    for (const RowId i : mistakes.rows) mistakes.limits.push_back(nearest.all[i].distance);
    ISOCLASS_RETURN_IF_ERROR(Revise(rows, mistakes));
    return mistakes;
  }

  // Drops the mistakes that added rows have put right.
  absl::Status Revise(const Points& rows, Mistakes& mistakes) const {
    for (const auto& search : added_) {
      ISOCLASS_ASSIGN_OR_RETURN(
          const Matches found,
          search->Nearest(
              rows, {.queries = mistakes.rows, .limits = mistakes.limits, .any_will_do = true}));
      const std::vector<RowId> still =
          RowsWhere(found.all.size(), [&](RowId i) { return found.all[i].row == kNoRow; });
      mistakes = {Pick(mistakes.rows, still), Pick(mistakes.limits, still)};
    }
    return absl::OkStatus();
  }

 private:
  StepContext& step_;
  ClassId label_;
  std::vector<ClassId> labels_;
  Points points_;
  ReferenceSearch search_;
  std::vector<std::unique_ptr<ReferenceSearch>> added_;
};

bool HasSettled(std::span<const double> recalls, size_t window, double threshold) {
  if (recalls.size() < window) return false;
  const double mean =
      std::accumulate(recalls.end() - static_cast<ptrdiff_t>(window), recalls.end(), 0.0) /
      static_cast<double>(window);
  double squares = 0;
  for (const double recall : recalls.last(window)) squares += (recall - mean) * (recall - mean);
  return std::sqrt(squares / static_cast<double>(window - 1)) < threshold;
}

absl::Status GrowByWracog(Growth& growth) {
  constexpr size_t kMaxSweeps = 200;
  StepContext& step = growth.step;
  const Dataset& data = step.data();
  // The fold of the class's first row is held out, so that it has a recall.
  const std::vector<int32_t> folds = StratifiedFolds(data.labels, 5, growth.RandomFor(0));
  const std::span<const RowId> members = step.RowsOf(growth.label());
  const auto is_held_out = [&](RowId row) { return folds[row] == folds[members.front()]; };
  GrowingClassifier classifier(step, growth.label(),
                               RowsWhere(data.rows(), std::not_fn(is_held_out)));
  const Points held_out = step.metric().Load(
      growth.features(),
      RowsWhere(members.size(), [&](RowId i) { return is_held_out(members[i]); }));
  ISOCLASS_ASSIGN_OR_RETURN(auto missed, classifier.MistakesOn(held_out));

  ISOCLASS_ASSIGN_OR_RETURN(const auto tree, FitTree(growth));
  States chains;
  for (const RowId row : AllRows(growth.size())) chains.Add(row, tree->StateOf(row));
  const size_t wanted = std::exchange(growth.rows.count, 0);
  size_t made = 0;
  std::vector<double> recalls;
  while (made < wanted && recalls.size() < kMaxSweeps &&
         !HasSettled(recalls, step.arguments().Count("window"),
                     step.arguments().Number("threshold"))) {
    NewRows rows{.label = growth.label(),
                 .pool = growth.rows.pool,
                 .random = growth.RandomFor(1).Fork(recalls.size())};
    ParallelEach(growth.size(), [&](size_t chain) {
      Random random = rows.random.Fork(~chain);
      tree->Sweep(std::span(chains.levels).subspan(chain * tree->columns(), tree->columns()),
                  random);
    });
    DrawStates(rows, tree, chains);
    const Points candidates = step.metric().Load(rows.Make(0, rows.count), chains.starts);
    ISOCLASS_ASSIGN_OR_RETURN(auto wrong, classifier.MistakesOn(candidates));
    wrong.rows.resize(std::min(wrong.rows.size(), wanted - made));
    classifier.Add(candidates.Take(wrong.rows));
    made += rows.count = wrong.rows.size();
    rows.draws = std::make_shared<const std::vector<size_t>>(wrong.rows.begin(), wrong.rows.end());
    growth.earlier.push_back(std::move(rows));
    ISOCLASS_RETURN_IF_ERROR(classifier.Revise(held_out, missed));
    recalls.push_back(
        1 - (static_cast<double>(missed.rows.size()) / static_cast<double>(held_out.size())));
  }
  if (made == wanted) return absl::OkStatus();
  return step.Warn(warning_code::kCountNotMet, growth.label(),
                   absl::StrCat("gets ", made, " new rows rather than ", wanted,
                                ", as more would not raise its recall"));
}

Parameter BinsParameter() {
  return Parameter::Integer("n_bins", "Quantile bins of a numeric column.", 10, 2, 1000);
}

}  // namespace

Method methods::Racog() {
  return {
      .name = "racog",
      .summary = "Draws rows by Gibbs sampling from a tree of the dependencies between columns.",
      .citation = "Das, Krishnan and Cook 2015",
      .notes = "Every new cell is a value that the class has. Cutting numbers into bins is ours.",
      .parameters = {Parameter::Integer("burn_in", "Sweeps before the first row is taken.", 100, 0,
                                        100'000),
                     Parameter::Integer("lag", "Sweeps between two rows of a chain.", 20, 1,
                                        10'000),
                     BinsParameter()},
      .division = {.way = Way::kGrow},
      .run = [](StepContext& step) { return InterpolateEachClass(step, GrowByRacog); }};
}

Method methods::Wracog() {
  return {
      .name = "wracog",
      .summary =
          "Adds the rows of racog's chains that a classifier gets wrong, until its recall settles.",
      .citation = "Das, Krishnan and Cook 2015",
      .notes =
          "The strategy gives the most rows to add; stopping short is a warning. The classifier "
          "(nearest neighbour), the hold-out (a fifth) and the cap of 200 sweeps are ours.",
      .parameters = {Parameter::Integer("window", "How many of the latest recalls must agree.", 10,
                                        2, 200),
                     Parameter::Number(
                         "threshold", "They agree once their deviation is below this.", 0.02, 0, 1),
                     BinsParameter()},
      .sets_own_sizes = true,
      .run = [](StepContext& step) { return InterpolateEachClass(step, GrowByWracog); }};
}

}  // namespace isoclass
