// cnn and one_sided_selection. Both keep the rows of a class that a store gets wrong, where the
// store is the whole minority and some of the class's own rows.

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/under/cleaning.h"

namespace isoclass {
namespace {

// A vote of k between two classes goes wrong exactly when the `foreign`-th nearest row of the
// minority is strictly nearer than the `own`-th nearest of the class.
struct Contest {
  Points rows;
  std::vector<RowId> starts;
  std::vector<RowId> rest;
  size_t own;
  size_t foreign;
};

absl::StatusOr<Contest> SetUp(StepContext& step, ClassId label) {
  const size_t size = step.SizeOf(label);
  const size_t start_count = std::min(step.arguments().Count("n_start"), size);
  RowMask is_start = PickDistinct(start_count, size, step.RandomFor(label));
  if (step.arguments().Choice("start") == "first") std::ranges::sort(is_start, std::greater());
  ISOCLASS_ASSIGN_OR_RETURN(
      const size_t k,
      step.NeighborCount("n_neighbors", step.SizeOf(step.Minority()) + start_count, label));
  const size_t own = k % 2 == 0 && label < step.Minority() ? k / 2 : (k / 2) + 1;
  return Contest{.rows = step.metric().Load(step.data().features, step.RowsOf(label)),
                 .starts = RowsIn(is_start),
                 .rest = RowsWhere(size, [&](RowId row) { return is_start[row] == 0; }),
                 .own = own,
                 .foreign = k + 1 - own};
}

// Hart's single pass: a row joins the store at once if the store so far gets it wrong.
class Condenser {
 public:
  Condenser(StepContext& step, const Contest& contest, const Matches& rivals)
      : step_(step),
        contest_(contest),
        limits_(contest.rows.size()),
        missing_(contest.rows.size(), contest.own) {
    for (size_t i = 0; i < contest.rest.size(); ++i)
      limits_[contest.rest[i]] = rivals[i].back().distance;
  }

  // The `doubtful` rows that `stored` does not put right.
  absl::StatusOr<std::vector<RowId>> StillWrong(std::span<const RowId> doubtful,
                                                std::span<const RowId> stored) {
    if (stored.empty()) return std::vector(doubtful.begin(), doubtful.end());
    const Points store = contest_.rows.Take(stored);
    const ReferenceSearch search({step_.metric(), store}, {}, doubtful.size(), step_.monitor());
    ISOCLASS_ASSIGN_OR_RETURN(const Matches found,
                              search.Nearest(contest_.rows, {.queries = doubtful,
                                                             .k = contest_.own,
                                                             .limits = Pick(limits_, doubtful),
                                                             .any_will_do = true}));
    return Pick(doubtful, RowsWhere(doubtful.size(), [&](RowId i) {
                  const size_t near =
                      contest_.own - std::ranges::count(found[i], kNoRow, &Match::row);
                  return (missing_[doubtful[i]] -= std::min(near, missing_[doubtful[i]])) > 0;
                }));
  }

  // Returns those of `doubtful` that join. What the first part adds is tried on all of the rest in
  // one search, and settles most of them.
  absl::StatusOr<std::vector<RowId>> Condense(std::span<const RowId> doubtful) {
    if (doubtful.size() <= 128) return CondenseOneByOne(doubtful);
    const size_t first_part = std::max<size_t>(128, doubtful.size() / 8);
    ISOCLASS_ASSIGN_OR_RETURN(std::vector<RowId> stored, Condense(doubtful.first(first_part)));
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> rest,
                              StillWrong(doubtful.subspan(first_part), stored));
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> more, Condense(rest));
    stored.insert(stored.end(), more.begin(), more.end());
    return stored;
  }

 private:
  std::vector<RowId> CondenseOneByOne(std::span<const RowId> doubtful) {
    const Metric& metric = step_.metric();
    std::vector<RowId> stored;
    for (const RowId row : doubtful) {
      const auto near = [&](RowId other) {
        return metric.Between(contest_.rows[row], contest_.rows[other]) <= limits_[row];
      };
      if (std::cmp_less(std::ranges::count_if(stored, near), missing_[row])) stored.push_back(row);
    }
    return stored;
  }

  StepContext& step_;
  const Contest& contest_;
  // For each row: how near stored rows must be to count, and how many more it needs.
  std::vector<double> limits_;
  std::vector<size_t> missing_;
};

absl::StatusOr<std::vector<RowId>> WrongInGrowingStore(StepContext& step, const Contest& contest,
                                                       const ReferenceSearch& minority) {
  ISOCLASS_ASSIGN_OR_RETURN(
      const Matches rivals,
      minority.Nearest(contest.rows, {.queries = contest.rest, .k = contest.foreign}));
  Condenser condenser(step, contest, rivals);
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> doubtful,
                            condenser.StillWrong(contest.rest, contest.starts));
  return condenser.Condense(doubtful);
}

absl::StatusOr<std::vector<RowId>> WrongInFixedStore(StepContext& step, const Contest& contest,
                                                     const ReferenceSearch& minority) {
  const Metric& metric = step.metric();
  std::vector<double> limits(contest.rest.size(), std::numeric_limits<double>::infinity());
  ParallelBlocks(contest.own <= contest.starts.size() ? limits.size() : 0, 4096,
                 [&](size_t begin, size_t end) {
                   std::vector<double> distances(contest.starts.size());
                   for (size_t i = begin; i < end && !step.monitor().cancelled(); ++i) {
                     std::ranges::transform(contest.starts, distances.begin(), [&](RowId start) {
                       return metric.Between(contest.rows[contest.rest[i]], contest.rows[start]);
                     });
                     const auto last = distances.begin() + static_cast<ptrdiff_t>(contest.own - 1);
                     std::ranges::nth_element(distances, last);
                     limits[i] = std::nextafter(*last, -1);
                   }
                 });
  ISOCLASS_ASSIGN_OR_RETURN(
      const Matches rivals,
      minority.Nearest(
          contest.rows,
          {.queries = contest.rest, .k = contest.foreign, .limits = limits, .any_will_do = true}));
  return Pick(contest.rest,
              RowsWhere(limits.size(), [&](RowId i) { return rivals[i].back().row != kNoRow; }));
}

// Removes the rows of each targeted class that are neither starts nor wrong.
absl::Status KeepWrongRows(StepContext& step, Cleaning& cleaning,
                           decltype(WrongInFixedStore) find_wrong) {
  const Table minority = step.data().features.Take(step.RowsOf(step.Minority()));
  const ReferenceSearch search({step.metric(), minority}, {}, step.data().rows(), step.monitor());
  for (const Target& target : step.targets()) {
    // The minority is in the store already.
    if (target.label == step.Minority()) continue;
    ISOCLASS_ASSIGN_OR_RETURN(const Contest contest, SetUp(step, target.label));
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> wrong, find_wrong(step, contest, search));
    std::vector<RowId> right;
    std::ranges::set_difference(contest.rest, wrong, std::back_inserter(right));
    ISOCLASS_RETURN_IF_ERROR(
        cleaning.Remove(Pick(step.RowsOf(target.label), right), {&target, 1}).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<Outcome> RunCnn(StepContext& step) {
  Cleaning cleaning(step);
  ISOCLASS_RETURN_IF_ERROR(KeepWrongRows(step, cleaning, WrongInGrowingStore));
  return std::move(cleaning).Finish();
}

absl::StatusOr<Outcome> RunOneSided(StepContext& step) {
  Cleaning cleaning(step);
  ISOCLASS_RETURN_IF_ERROR(KeepWrongRows(step, cleaning, WrongInFixedStore));
  const std::vector<RowId> survivors = RowsIn(cleaning.present());
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RowId> linked,
                            TomekLinkedRows(step, step.data().Take(survivors)));
  ISOCLASS_RETURN_IF_ERROR(cleaning.Remove(Pick(survivors, linked), step.targets()).status());
  return std::move(cleaning).Finish();
}

std::vector<Parameter> StoreParameters() {
  return {
      Parameter::Neighbors("n_neighbors", "Nearest stored rows that vote.", 1),
      Parameter::Integer("n_start", "Rows of the class that the store starts with.", 1, 1, 100'000),
      Parameter::Choice("start", "Whether those are drawn at random, or are the class's first.",
                        {"random", "first"})};
}

}  // namespace

Method methods::Cnn() {
  return {
      .name = "cnn",
      .summary =
          "Condenses a class to the rows that a nearest-neighbour rule needs against the minority.",
      .citation = "Hart 1968",
      .notes =
          "One pass in input order, as in imbalanced-learn, but without its skipping of rows whose "
          "place in their class equals a stored row's index. It keeps noise, and usually removes "
          "most of a class.",
      .direction = Direction::kClean,
      .parameters = StoreParameters(),
      .run = RunCnn};
}

Method methods::OneSidedSelection() {
  return {.name = "one_sided_selection",
          .summary =
              "Keeps the rows that the minority and a few starting rows misjudge, then removes "
              "Tomek links.",
          .citation = "Kubat and Matwin 1997",
          .direction = Direction::kClean,
          .parameters = StoreParameters(),
          .run = RunOneSided};
}

}  // namespace isoclass
