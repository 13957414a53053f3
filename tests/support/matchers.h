// Assertions about absl::Status.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace isoclass::test {

// Whether `status` has `code`, and a message that contains `text`.
inline testing::AssertionResult Fails(const absl::Status& status, std::string_view text,
                                      absl::StatusCode code = absl::StatusCode::kInvalidArgument) {
  if (status.code() == code && absl::StrContains(status.message(), text)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "got \"" << status << "\", wanted \"" << text << '"';
}

template <typename T>
testing::AssertionResult Fails(const absl::StatusOr<T>& result, std::string_view text,
                               absl::StatusCode code = absl::StatusCode::kInvalidArgument) {
  return Fails(result.status(), text, code);
}

}  // namespace isoclass::test
