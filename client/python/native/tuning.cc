#include "client/python/native/tuning.h"

#include <array>

#include "client/python/native/arrays.h"
#include "client/python/native/conversions.h"
#include "client/python/native/watched_job.h"
#include "core/models/weights.h"
#include "core/page/tuning_page.h"
#include "core/pipeline/subsets.h"
#include "core/tune/evaluate.h"
#include "core/tune/tune.h"
#include "nanobind/ndarray.h"
#include "nanobind/stl/pair.h"

namespace isoclass::python {
namespace {

namespace nb = nanobind;

TuneJob ToTuneJob(nb::handle job) {
  return {.metric = Get<std::string>(job, "metric"),
          .model = Get<std::string>(job, "model"),
          .pipelines = Get<std::vector<std::string>>(job, "pipelines"),
          .trials = Get<std::optional<size_t>>(job, "trials"),
          .seconds = Get<std::optional<double>>(job, "seconds"),
          .folds = Get<size_t>(job, "folds"),
          .repeats = Get<std::optional<size_t>>(job, "repeats"),
          .forward_in_time = Get<bool>(job, "forward_in_time"),
          .positive = Get<std::optional<std::string>>(job, "positive"),
          .seed = Get<uint64_t>(job, "seed"),
          .scale = ScaleOf(job)};
}

nb::dict ToDict(const Entry& entry) {
  nb::dict fields;
  fields["name"] = entry.Name();
  fields["steps"] = entry.steps;
  fields["class_weights"] = entry.class_weights;
  fields["tuned_threshold"] = entry.tuned_threshold;
  fields["threshold"] = entry.threshold;
  fields["score"] = entry.score;
  fields["spread"] = entry.spread;
  fields["scores"] = entry.scores;
  fields["precision"] = entry.precision;
  fields["recall"] = entry.recall;
  fields["warning_codes"] = entry.warning_codes;
  return fields;
}

nb::dict ToDict(const Tuning& tuning) {
  // In the order of the enum.
  constexpr std::array kFindings = {"baseline_wins", "within_noise", "resampling_wins"};
  nb::list leaderboard;
  for (const Entry& entry : tuning.leaderboard) leaderboard.append(ToDict(entry));
  nb::dict fields;
  fields["steps"] = tuning.recommended().steps;
  fields["threshold"] = tuning.recommended().threshold;
  fields["verdict"] = tuning.verdict;
  fields["finding"] = kFindings[static_cast<size_t>(tuning.finding)];
  fields["lead"] = tuning.lead;
  fields["noise"] = tuning.noise;
  fields["leaderboard"] = leaderboard;
  fields["winner"] = tuning.winner;
  fields["metric"] = NameOf(tuning.measure);
  fields["model"] = tuning.model;
  fields["validation"] = tuning.validation;
  fields["positive"] = tuning.positive;
  fields["warnings"] = ToList(tuning.warnings);
  fields["seconds"] = tuning.seconds;
  fields["page"] = nb::none();
  return fields;
}

nb::dict TuneColumns(nb::handle columns, nb::handle given, bool page, int threads,
                     nb::handle tick) {
  const Table table = ViewTable(columns);
  const TuneJob job = ToTuneJob(given);
  const Tuning tuning =
      Watched(threads, tick, [&](Monitor& monitor) { return Tune(table, job, monitor); });
  nb::dict fields = ToDict(tuning);
  if (page) {
    fields["page"] = Watched(
        threads, tick, [&](Monitor& monitor) { return TuningPage(table, job, tuning, monitor); });
  }
  return fields;
}

nb::tuple SubsetsOf(nb::handle columns, nb::handle given, int threads, nb::handle tick) {
  const Table table = ViewTable(columns);
  const Job job = ToJob(given);
  Subsets subsets =
      Watched(threads, tick, [&](Monitor& monitor) { return DrawSubsets(table, job, monitor); });
  return nb::make_tuple(subsets.sizes, ToArray(std::move(subsets.rows)));
}

nb::dict EvaluateColumns(nb::handle columns, double threshold,
                         const std::optional<std::string>& positive, int threads, nb::handle tick) {
  const Table table = ViewTable(columns);
  const Evaluation evaluation = Watched(threads, tick, [&](Monitor& monitor) {
    return Evaluate(table, {threshold, positive}, monitor);
  });
  nb::dict fields;
  fields["classes"] = evaluation.classes;
  fields["positive"] = evaluation.positive;
  fields["confusion"] = evaluation.confusion;
  fields["scores"] = evaluation.scores;
  fields["max_f1_threshold"] = evaluation.max_f1_threshold;
  fields["warnings"] = ToList(evaluation.warnings);
  return fields;
}

nb::tuple Weigh(const std::vector<size_t>& sizes) {
  const Weights weights = ValueOrThrow(WeightsOf(sizes));
  return nb::make_tuple(weights.classes, weights.scale_pos_weight);
}

void Correct(nb::handle shift,
             const nb::ndarray<double, nb::ndim<2>, nb::c_contig, nb::device::cpu>& chances) {
  const absl::Status status = CorrectPriors({Get<std::vector<double>>(shift, "priors_before"),
                                             Get<std::vector<double>>(shift, "priors_after"),
                                             Get<std::optional<size_t>>(shift, "positive")},
                                            chances.shape(1), {chances.data(), chances.size()});
  if (!status.ok()) throw Error(status);
}

}  // namespace

void DefineTuning(nb::module_& module) {
  module.def("tune", &TuneColumns);
  module.def("subsets", &SubsetsOf);
  module.def("evaluate", &EvaluateColumns, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  module.def("weigh", &Weigh);
  module.def("correct_priors", &Correct);
}

}  // namespace isoclass::python
