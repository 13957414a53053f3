#include "core/tune/tune.h"

#include <algorithm>
#include <chrono>

#include "core/base/status.h"
#include "core/job/guarded.h"
#include "core/models/logistic.h"
#include "core/tune/race.h"
#include "core/tune/verdict.h"

namespace isoclass {
namespace {

absl::StatusOr<Problem> ProblemOf(const Table& table, const TuneJob& job, const Limits& limits) {
  ISOCLASS_RETURN_IF_ERROR(job.Check());
  ISOCLASS_ASSIGN_OR_RETURN(LabelledTable input,
                            LabelledTable::Of(table, std::min(limits.classes, kMaxScoredClasses)));
  ISOCLASS_ASSIGN_OR_RETURN(const std::optional<ClassId> positive, input.Positive(job.positive));
  // Once, on the whole table, so that an error names the row as the user counts it.
  ISOCLASS_RETURN_IF_ERROR(Metric::Fit(input.data, job.scale).status());
  ISOCLASS_ASSIGN_OR_RETURN(Codebooks codebooks, CodebooksOf(input.data.features));
  const size_t columns = Encoder::MostColumns(input.data.features, codebooks);
  const Model model = *ParseModel(job.model);
  if (model == Model::kLogistic && columns > kMaxLogisticColumns) {
    return Invalid("with a column for each category, the table has ", columns,
                   " features; the limit of logistic is ", kMaxLogisticColumns,
                   ", so choose trees or knn, or fewer features");
  }
  return Problem{.job = job,
                 .limits = limits,
                 .measure = *ParseMeasure(job.metric),
                 .model = model,
                 .input = std::move(input),
                 .positive = positive,
                 .codebooks = std::move(codebooks),
                 .most_columns = columns};
}

absl::StatusOr<Tuning> Run(const Table& table, const TuneJob& job, Monitor& monitor,
                           const Limits& limits) {
  const auto start = std::chrono::steady_clock::now();
  ISOCLASS_ASSIGN_OR_RETURN(const Problem problem, ProblemOf(table, job, limits));
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Candidate> candidates, CandidatesFor(problem));
  MemoryMeter memory(limits.reserve);
  ISOCLASS_RETURN_IF_ERROR(memory.Claim(ValidationBytes(problem), "the splits"));
  const Table group = table.WithRole(Role::kGroup);
  ISOCLASS_ASSIGN_OR_RETURN(
      const Validation validation,
      ValidationFor(problem, group.columns.empty() ? nullptr : &group.columns.front()));
  ISOCLASS_ASSIGN_OR_RETURN(Standings standings,
                            RunRace(problem, validation, candidates, memory, monitor));

  Tuning tuning{.measure = problem.measure,
                .model = job.model,
                .validation = validation.description,
                .leaderboard = std::move(standings.entries),
                .warnings = problem.input.warnings};
  if (problem.positive) tuning.positive = problem.input.classes.names()[*problem.positive];
  std::ranges::copy(validation.warnings, std::back_inserter(tuning.warnings));
  std::ranges::move(standings.warnings, std::back_inserter(tuning.warnings));
  Decide(validation, tuning);
  tuning.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return tuning;
}

}  // namespace

absl::StatusOr<Tuning> Tune(const Table& table, const TuneJob& job, Monitor& monitor,
                            const Limits& limits) {
  return Guarded(monitor, [&] { return Run(table, job, monitor, limits); });
}

}  // namespace isoclass
