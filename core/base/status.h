// Helpers for absl::Status: early returns, and errors that name a field of the request.
#pragma once

#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace isoclass {

// Tags `status` with the request field at fault, such as "header.steps".
absl::Status WithField(absl::Status status, std::string_view field);

// The field that WithField recorded.
std::optional<std::string> FieldOf(const absl::Status& status);

// Puts "`place`: " before the message of an error, keeping its code and field.
absl::Status WithPlace(const absl::Status& status, std::string_view place);

template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// Calls `body`, which returns a Status or StatusOr, and turns a failed allocation into an error.
template <typename Body>
auto CatchingBadAlloc(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("there is not enough memory for this job");
  }
}

}  // namespace isoclass

#define ISOCLASS_JOIN_TOKENS(a, b) a##b
#define ISOCLASS_UNIQUE_NAME(number) ISOCLASS_JOIN_TOKENS(isoclass_result_, number)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and declarations.
#define ISOCLASS_RETURN_THROUGH(status, expression)                      \
  do {                                                                   \
    if (absl::Status status = (expression); !status.ok()) return status; \
  } while (false)

#define ISOCLASS_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return std::move(result).status();      \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define ISOCLASS_RETURN_IF_ERROR(expression) \
  ISOCLASS_RETURN_THROUGH(ISOCLASS_UNIQUE_NAME(__COUNTER__), expression)

#define ISOCLASS_ASSIGN_OR_RETURN(target, expression) \
  ISOCLASS_ASSIGN_THROUGH(ISOCLASS_UNIQUE_NAME(__COUNTER__), target, expression)
