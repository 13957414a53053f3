// enn, and the two methods that repeat it.

#include <numeric>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"
#include "core/samplers/under/editing.h"

namespace isoclass {
namespace {

bool ByVote(const StepContext& step) { return step.arguments().Choice("kind_sel") == "mode"; }

absl::StatusOr<Scores> Condemn(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k, step.NeighborCount("n_neighbors"));
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<RowId> condemned,
                            Editing(step, ByVote(step)).Condemned(step.RowsOf(step.targets()), k));
  return Scores{.rows = std::move(condemned)};
}

absl::StatusOr<Outcome> RunOnce(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const Scores condemned, Condemn(step));
  return RemoveRows(step, condemned.rows);
}

absl::StatusOr<Outcome> RunRepeatedly(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k, step.NeighborCount("n_neighbors"));
  return Editing(step, ByVote(step))
      .Repeat(std::vector(step.arguments().Count("max_iter"), k), /*allow_minority=*/false);
}

absl::StatusOr<Outcome> RunWithEachCount(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k, step.NeighborCount("n_neighbors"));
  std::vector<size_t> counts(k);
  std::iota(counts.begin(), counts.end(), 1);
  return Editing(step, ByVote(step)).Repeat(counts, step.arguments().Flag("allow_minority"));
}

std::vector<Parameter> EditingParameters(std::optional<Parameter> more = std::nullopt) {
  std::vector<Parameter> parameters = {
      Parameter::Neighbors("n_neighbors", "Nearest rows that judge a row.", 3),
      Parameter::Choice(
          "kind_sel",
          "A row stays if all of them, or the commonest class among them, agree with it.",
          {"all", "mode"})};
  if (more) parameters.push_back(*more);
  return parameters;
}

}  // namespace

Method methods::Enn() {
  return {.name = "enn",
          .summary = "Removes rows whose nearest rows disagree with their class.",
          .citation = "Wilson 1972",
          .notes = "The defaults are imbalanced-learn's; Wilson's own rule is mode on every class.",
          .direction = Direction::kClean,
          .parameters = EditingParameters(),
          .division = {.way = Way::kClean, .neighbors = {"n_neighbors"}, .score = Condemn},
          .run = RunOnce};
}

Method methods::RepeatedEnn() {
  return {
      .name = "repeated_enn",
      .summary = "Runs enn on the survivors again and again, until nothing more goes.",
      .citation = "Tomek 1976",
      .notes =
          "It also stops once another class is smaller than the minority was, and keeps that pass.",
      .direction = Direction::kClean,
      .parameters =
          EditingParameters(Parameter::Integer("max_iter", "The most passes.", 100, 1, 100'000)),
      .run = RunRepeatedly};
}

Method methods::AllKnn() {
  return {
      .name = "all_knn",
      .summary = "Runs enn with 1 neighbour, then 2, and so on, each on the survivors of the last.",
      .citation = "Tomek 1976",
      .direction = Direction::kClean,
      .parameters = EditingParameters(
          Parameter::Flag("allow_minority",
                          "Whether to go on once another class is smaller than the minority was.")),
      .run = RunWithEachCount};
}

}  // namespace isoclass
