// Between messages and the core's jobs, reports and catalogue.
#pragma once

#include "absl/status/statusor.h"
#include "core/pipeline/job.h"
#include "core/pipeline/report.h"
#include "core/samplers/method.h"
#include "isoclass/v1/service.pb.h"

namespace isoclass {

v1::Scale EncodeScale(Scale scale);
absl::StatusOr<Scale> DecodeScale(v1::Scale scale);

v1::Job EncodeJob(const Job& job);
// Checks only the form; MakePlan checks the names and values.
absl::StatusOr<Job> DecodeJob(const v1::Job& message);

v1::Warning EncodeWarning(const Warning& warning);
v1::Report EncodeReport(const Report& report);
absl::StatusOr<Report> DecodeReport(const v1::Report& message);

v1::Method EncodeMethod(const Method& method);

}  // namespace isoclass
