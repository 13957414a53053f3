#include "core/job/warning.h"

#include "absl/strings/str_cat.h"
#include "core/base/text.h"

namespace isoclass {

absl::Status StrictError(const Warning& warning) {
  return absl::FailedPreconditionError(
      absl::StrCat(warning.message, " [", warning.code, "; an error because strict is on]"));
}

Warning IdLikeFeatureWarning(std::string_view column) {
  return {.code = std::string(warning_code::kIdLikeFeature),
          .message = absl::StrCat("every value of the integer feature ", Quoted(column),
                                  " is distinct; carry it if it is an id, or list it in features")};
}

}  // namespace isoclass
