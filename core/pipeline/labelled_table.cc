#include "core/pipeline/labelled_table.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/pipeline/chain.h"

namespace isoclass {

Warning SimilarLabelsWarning(const std::string& first, const std::string& second) {
  return {.code = std::string(warning_code::kSimilarLabels),
          .message = absl::StrCat("the labels ", Quoted(first), " and ", Quoted(second),
                                  " count as two classes; spell them alike if they are one"),
          .label = second};
}

absl::StatusOr<LabelledTable> LabelledTable::Of(const Table& table, size_t most_classes,
                                                std::span<const std::string> all_labels) {
  ISOCLASS_RETURN_IF_ERROR(ValidateSchema(SchemaOf(table)));
  if (table.rows == 0) return Invalid("the table has no rows");
  if (table.rows > kMaxRows) return Invalid("the table has more than ", kMaxRows, " rows");

  const Column label = table.WithRole(Role::kLabel).columns.front();
  Dataset data{.features = table.WithRole(Role::kFeature)};
  ISOCLASS_ASSIGN_OR_RETURN(Classes classes, Classes::Of(label, table.rows, data.labels));
  if (!all_labels.empty()) {
    ISOCLASS_ASSIGN_OR_RETURN(classes, classes.Among(all_labels, data.labels));
  }
  if (classes.size() < 2) {
    return Invalid("the label column ", Quoted(label.name()), " has only one class, ",
                   Quoted(classes.names().front()), "; it needs at least two");
  }
  if (classes.size() > most_classes) {
    return Invalid("the label column ", Quoted(label.name()), " has ", classes.size(),
                   " classes; the limit is ", most_classes);
  }
  ClassCounts sizes = CountClasses(data.labels, {}, classes.size());
  std::vector<Warning> warnings;
  for (const auto& [first, second] : classes.LookAlikes()) {
    warnings.push_back(SimilarLabelsWarning(classes.names()[first], classes.names()[second]));
  }
  return LabelledTable{std::move(data), std::move(classes), std::move(sizes), std::move(warnings)};
}

absl::Status LabelledTable::Admit(const Job& job, const Plan& plan) const {
  ISOCLASS_RETURN_IF_ERROR(CheckLabels(plan, classes));
  return job.strict && !warnings.empty() ? StrictError(warnings.front()) : absl::OkStatus();
}

absl::StatusOr<std::optional<ClassId>> LabelledTable::Positive(
    const std::optional<std::string>& label) const {
  if (classes.size() > 2) {
    if (!label) return std::nullopt;
    return Invalid("positive names one of two classes, but there are ", classes.size());
  }
  // Of two equal classes it is the later, as in 0 and 1, or false and true.
  if (!label) return static_cast<ClassId>(sizes[0] < sizes[1] ? 0 : 1);
  const absl::StatusOr<ClassId> found = classes.Find(*label);
  if (!found.ok()) return WithPlace(found.status(), "positive");
  return *found;
}

}  // namespace isoclass
