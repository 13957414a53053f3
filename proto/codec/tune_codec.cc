#include "proto/codec/tune_codec.h"

#include "core/base/status.h"
#include "core/page/tuning_page.h"
#include "core/tune/tune.h"
#include "proto/codec/job_codec.h"

namespace isoclass {
namespace {

v1::Entry EncodeEntry(const Entry& entry) {
  v1::Entry message;
  message.set_name(entry.Name());
  message.set_steps(entry.steps);
  message.set_class_weights(entry.class_weights);
  message.set_tuned_threshold(entry.tuned_threshold);
  if (entry.threshold) message.set_threshold(*entry.threshold);
  message.set_score(entry.score);
  message.set_spread(entry.spread);
  message.mutable_scores()->Assign(entry.scores.begin(), entry.scores.end());
  message.set_precision(entry.precision);
  message.set_recall(entry.recall);
  message.mutable_warning_codes()->Assign(entry.warning_codes.begin(), entry.warning_codes.end());
  return message;
}

v1::Tuning EncodeTuning(const Tuning& tuning) {
  v1::Tuning message;
  message.set_steps(tuning.recommended().steps);
  if (const auto threshold = tuning.recommended().threshold) message.set_threshold(*threshold);
  message.set_verdict(tuning.verdict);
  // The two enums have the same order.
  message.set_finding(static_cast<v1::Finding>(static_cast<int>(tuning.finding) + 1));
  message.set_lead(tuning.lead);
  message.set_noise(tuning.noise);
  for (const Entry& entry : tuning.leaderboard) *message.add_leaderboard() = EncodeEntry(entry);
  message.set_winner(tuning.winner);
  message.set_metric(NameOf(tuning.measure));
  message.set_model(tuning.model);
  message.set_validation(tuning.validation);
  if (tuning.positive) message.set_positive(*tuning.positive);
  for (const Warning& warning : tuning.warnings) *message.add_warnings() = EncodeWarning(warning);
  message.set_seconds(tuning.seconds);
  return message;
}

}  // namespace

v1::TuneJob EncodeTuneJob(const TuneJob& job) {
  v1::TuneJob message;
  message.set_metric(job.metric);
  message.set_model(job.model);
  message.mutable_pipelines()->Assign(job.pipelines.begin(), job.pipelines.end());
  if (job.trials) message.set_trials(*job.trials);
  if (job.seconds) message.set_seconds(*job.seconds);
  message.set_folds(job.folds);
  if (job.repeats) message.set_repeats(*job.repeats);
  message.set_forward_in_time(job.forward_in_time);
  if (job.positive) message.set_positive(*job.positive);
  message.set_seed(job.seed);
  message.set_scale(EncodeScale(job.scale));
  return message;
}

absl::StatusOr<TuneJob> DecodeTuneJob(const v1::TuneJob& message) {
  TuneJob job{.pipelines = {message.pipelines().begin(), message.pipelines().end()},
              .forward_in_time = message.forward_in_time(),
              .seed = message.seed()};
  if (message.has_metric()) job.metric = message.metric();
  if (message.has_model()) job.model = message.model();
  if (message.has_trials()) job.trials = message.trials();
  if (message.has_seconds()) job.seconds = message.seconds();
  if (message.has_folds()) job.folds = message.folds();
  if (message.has_repeats()) job.repeats = message.repeats();
  if (message.has_positive()) job.positive = message.positive();
  ISOCLASS_ASSIGN_OR_RETURN(job.scale, DecodeScale(message.scale()));
  ISOCLASS_RETURN_IF_ERROR(job.Check());
  return job;
}

absl::StatusOr<v1::Tuning> AnswerTune(const Table& table, const TuneJob& job, bool page,
                                      Monitor& monitor, const Limits& limits) {
  ISOCLASS_ASSIGN_OR_RETURN(const Tuning tuning, Tune(table, job, monitor, limits));
  v1::Tuning message = EncodeTuning(tuning);
  if (page) {
    ISOCLASS_ASSIGN_OR_RETURN(*message.mutable_page(),
                              TuningPage(table, job, tuning, monitor, limits));
  }
  return message;
}

v1::Evaluation EncodeEvaluation(const Evaluation& evaluation) {
  v1::Evaluation message;
  message.mutable_classes()->Assign(evaluation.classes.begin(), evaluation.classes.end());
  if (evaluation.positive) message.set_positive(*evaluation.positive);
  for (const size_t count : evaluation.confusion) message.add_confusion(count);
  for (const auto& [name, score] : evaluation.scores) (*message.mutable_scores())[name] = score;
  if (evaluation.max_f1_threshold) message.set_max_f1_threshold(*evaluation.max_f1_threshold);
  for (const Warning& warning : evaluation.warnings) {
    *message.add_warnings() = EncodeWarning(warning);
  }
  return message;
}

}  // namespace isoclass
