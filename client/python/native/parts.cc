#include "client/python/native/parts.h"

#include <array>

#include "client/python/native/arrays.h"
#include "client/python/native/conversions.h"
#include "client/python/native/watched_job.h"
#include "core/pipeline/excerpt.h"
#include "core/pipeline/nearest.h"

namespace isoclass::python {
namespace {

namespace nb = nanobind;

std::vector<Summary> SummariesOf(nb::handle holder) {
  std::vector<Summary> summaries;
  const nb::object given = holder.attr("summaries");
  for (const nb::handle each : given) {
    summaries.push_back(
        {{Get<size_t>(each, "count"), Get<double>(each, "mean"), Get<double>(each, "variance")},
         Get<bool>(each, "has_nulls"),
         Get<std::optional<std::string>>(each, "excessive_row")});
  }
  return summaries;
}

Whole ToWhole(nb::handle whole) {
  return {.labels = Get<std::vector<std::string>>(whole, "labels"),
          .step = Get<std::optional<size_t>>(whole, "step"),
          .sizes = Get<ClassCounts>(whole, "sizes"),
          .original_sizes = Get<ClassCounts>(whole, "original_sizes"),
          .summaries = SummariesOf(whole)};
}

nb::tuple NeighborsOf(nb::handle columns, nb::handle given, int threads, nb::handle tick) {
  const Table table = ViewTable(columns);
  const NearestJob job{.k = Get<size_t>(given, "k"),
                       .query_rows = Get<size_t>(given, "query_rows"),
                       .scale = ScaleOf(given),
                       .summaries = SummariesOf(given)};
  const Matches matches =
      Watched(threads, tick, [&](Monitor& monitor) { return FindNearest(table, job, monitor); });
  std::vector<RowId> rows(matches.all.size());
  std::vector<double> distances(matches.all.size());
  std::ranges::transform(matches.all, rows.begin(), &Match::row);
  std::ranges::transform(matches.all, distances.begin(), &Match::distance);
  return nb::make_tuple(matches.k, ToArray(std::move(rows)), ToArray(std::move(distances)));
}

nb::dict PlanOf(nb::handle columns, nb::handle given, nb::handle of, const ClassCounts& losses,
                int threads, nb::handle tick) {
  const Table table = ViewTable(columns);
  const Job job = ToJob(given);
  const Whole whole = ToWhole(of);
  StepPlan plan = Watched(threads, tick, [&](Monitor& monitor) {
    return PlanStep(table, job, whole, losses, monitor);
  });
  nb::list draws;
  for (Draws& each : plan.draws) {
    draws.append(nb::make_tuple(each.label, ToArray(std::move(each.kept)),
                                ToArray(std::move(each.repeats))));
  }
  // In the order of the enum.
  constexpr std::array kWays = {"unspecified", "grow", "draw", "rank", "clean"};
  nb::dict fields;
  fields["classes"] = plan.classes;
  fields["methods"] = plan.methods;
  fields["way"] = kWays[static_cast<size_t>(plan.way)];
  fields["neighbors"] = plan.neighbors;
  fields["mutual"] = plan.mutual;
  fields["targets"] = plan.targets;
  fields["minority"] = plan.minority;
  fields["majority"] = plan.majority;
  fields["sizes_after"] = plan.sizes_after;
  fields["draws"] = draws;
  fields["warnings"] = ToList(plan.warnings);
  return fields;
}

nb::tuple ScoresOf(nb::handle columns, nb::handle given, nb::handle of, int threads,
                   nb::handle tick) {
  const Table table = ViewTable(columns);
  const Job job = ToJob(given);
  const Whole whole = ToWhole(of);
  Scores scores = Watched(threads, tick,
                          [&](Monitor& monitor) { return ScoreRows(table, job, whole, monitor); });
  return nb::make_tuple(ToArray(std::move(scores.rows)), ToArray(std::move(scores.values)));
}

}  // namespace

Part ToPart(nb::handle part) {
  Part converted;
  if (const nb::object whole = part.attr("whole"); !whole.is_none()) {
    converted.whole = ToWhole(whole);
  }
  if (const nb::object added = part.attr("added"); !added.is_none()) {
    converted.added = RowRange{Get<size_t>(added, "first"), Get<size_t>(added, "count")};
  }
  return converted;
}

void DefineParts(nb::module_& module) {
  module.def("neighbors", &NeighborsOf);
  module.def("plan_step", &PlanOf);
  module.def("score_rows", &ScoresOf);
}

}  // namespace isoclass::python
