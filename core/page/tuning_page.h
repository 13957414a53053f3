// What tune found, in pictures.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "core/job/limits.h"
#include "core/job/monitor.h"
#include "core/table/table.h"
#include "core/tune/job.h"
#include "core/tune/tuning.h"

namespace isoclass {

// The verdict, the leaderboard and precision-recall curves. It also runs the best pipeline on the
// whole table, to show what that does.
absl::StatusOr<std::string> TuningPage(const Table& table, const TuneJob& job, const Tuning& tuning,
                                       Monitor& monitor, const Limits& limits = {});

}  // namespace isoclass
