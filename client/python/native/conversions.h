// What the module's functions share in reading their arguments and giving their results.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/warning.h"
#include "core/pipeline/job.h"
#include "nanobind/nanobind.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/string_view.h"
#include "nanobind/stl/vector.h"

namespace isoclass::python {

// Reads "CODE: message".
class Error : public std::runtime_error {
 public:
  explicit Error(const absl::Status& status)
      : std::runtime_error(status.ToString(absl::StatusToStringMode::kWithNoExtraData)) {}
};

template <typename T>
T ValueOrThrow(absl::StatusOr<T> result) {
  if (!result.ok()) throw Error(result.status());
  return *std::move(result);
}

template <typename T>
T Get(nanobind::handle object, const char* attribute) {
  return nanobind::cast<T>(object.attr(attribute));
}

inline Scale ScaleOf(nanobind::handle job) {
  return Get<std::string>(job, "scale") == "none" ? Scale::kNone : Scale::kStandard;
}

inline Job ToJob(nanobind::handle job) {
  return {.steps = Get<std::string>(job, "steps"),
          .seed = Get<uint64_t>(job, "seed"),
          .scale = ScaleOf(job),
          .strict = Get<bool>(job, "strict")};
}

inline nanobind::list ToList(const std::vector<Warning>& warnings) {
  nanobind::list list;
  for (const Warning& w : warnings) {
    list.append(nanobind::make_tuple(w.code, w.message, w.label, w.group, w.step));
  }
  return list;
}

}  // namespace isoclass::python
