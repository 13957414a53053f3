// Between messages and the core's tuning and evaluation.
#pragma once

#include "absl/status/statusor.h"
#include "core/tune/evaluate.h"
#include "core/tune/job.h"
#include "core/tune/tuning.h"
#include "isoclass/v1/evaluate.pb.h"
#include "isoclass/v1/tune.pb.h"

namespace isoclass {

v1::TuneJob EncodeTuneJob(const TuneJob& job);
// Checks it too.
absl::StatusOr<TuneJob> DecodeTuneJob(const v1::TuneJob& message);

// Tunes, and draws the page if it is wanted.
absl::StatusOr<v1::Tuning> AnswerTune(const Table& table, const TuneJob& job, bool page,
                                      Monitor& monitor, const Limits& limits = {});

v1::Evaluation EncodeEvaluation(const Evaluation& evaluation);

}  // namespace isoclass
