// What a resampling did, in pictures.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "core/page/html.h"
#include "core/pipeline/output.h"

namespace isoclass {

// `output` is the result for `input`, of either shape.
absl::StatusOr<std::string> ResamplingPage(const Table& input, const Output& output);

// The same as part of another page: warnings, class counts, a projection and distributions.
absl::Status AddResampling(const Table& input, const Output& output, Html& html);

}  // namespace isoclass
