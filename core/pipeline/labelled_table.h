// A table whose schema and labels have been checked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/pipeline/plan.h"
#include "core/pipeline/report.h"
#include "core/table/classes.h"

namespace isoclass {

Warning SimilarLabelsWarning(const std::string& first, const std::string& second);

struct LabelledTable {
  // Requires from two to `most_classes` classes. If `table` is taken from a larger one, they are
  // those of `all_labels`.
  static absl::StatusOr<LabelledTable> Of(const Table& table, size_t most_classes,
                                          std::span<const std::string> all_labels = {});

  // Refuses a plan that names other labels, and any warning if the job is strict.
  absl::Status Admit(const Job& job, const Plan& plan) const;

  // Among two classes, the one with this label, or by default the smaller. Among more, none.
  absl::StatusOr<std::optional<ClassId>> Positive(const std::optional<std::string>& label) const;

  // Shares its cells with the table.
  Dataset data;
  Classes classes;
  ClassCounts sizes;
  // About labels that look alike.
  std::vector<Warning> warnings;
};

}  // namespace isoclass
