// The entry point for finding out whether to resample a table, how, and how much.
#pragma once

#include "absl/status/statusor.h"
#include "core/job/limits.h"
#include "core/job/monitor.h"
#include "core/table/table.h"
#include "core/tune/job.h"
#include "core/tune/tuning.h"

namespace isoclass {

// Scaling and resampling see training folds only, and scores come from real rows only. The table's
// group column, if it has one, decides the folds. Unless the job has `seconds`, the same table and
// job give the same result at any thread count.
absl::StatusOr<Tuning> Tune(const Table& table, const TuneJob& job, Monitor& monitor,
                            const Limits& limits = {});

}  // namespace isoclass
