#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

// Ties go to the lowest label.
ClassId Vote(std::span<const RowId> voters, std::span<const ClassId> labels,
             std::vector<ClassId>& votes) {
  votes.clear();
  for (const RowId voter : voters) votes.push_back(labels[voter]);
  std::ranges::sort(votes);
  ClassId winner = 0;
  ptrdiff_t most = 0;
  for (auto run = votes.begin(); run != votes.end();) {
    const auto end = std::upper_bound(run, votes.end(), *run);
    if (end - run > most) std::tie(winner, most) = std::pair(*run, end - run);
    run = end;
  }
  return winner;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k, step.NeighborCount("n_neighbors", step.targets()));
  const std::vector<RowId> judged = step.RowsOf(step.targets());
  ISOCLASS_ASSIGN_OR_RETURN(const auto search, step.SearchAllRows(judged.size()));
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> foreign, search->NearestForeign(judged, k));
  std::vector<RowId> disputed;
  for (size_t i = 0; i < judged.size(); ++i) {
    if (foreign[i] != kNoRow) disputed.push_back(judged[i]);
  }
  if (step.arguments().Choice("kind_sel") == "all") return RemoveRows(step, disputed);

  // Only a row with a foreign neighbour can lose the vote, so only those need their lists.
  ISOCLASS_ASSIGN_OR_RETURN(const NeighborLists neighbors, search->Nearest(disputed, k));
  const std::vector<ClassId>& labels = step.data().labels;
  std::vector<RowId> outvoted;
  std::vector<ClassId> votes;
  for (size_t i = 0; i < disputed.size(); ++i) {
    if (Vote(neighbors[i], labels, votes) != labels[disputed[i]]) outvoted.push_back(disputed[i]);
  }
  return RemoveRows(step, outvoted);
}

}  // namespace

Method methods::Enn() {
  return {.name = "enn",
          .summary = "Removes rows whose nearest rows disagree with their class.",
          .citation = "Wilson 1972",
          .notes = "The defaults are imbalanced-learn's; Wilson's own rule is mode on every class.",
          .direction = Direction::kClean,
          .parameters = {Parameter::Neighbors("n_neighbors", "Nearest rows that judge a row.", 3),
                         Parameter::Choice("kind_sel",
                                           "A row stays if all of them, or the commonest class "
                                           "among them, agree with it.",
                                           {"all", "mode"})},
          .run = Run};
}

}  // namespace isoclass
