#include "core/samplers/step_context.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/warning.h"

namespace isoclass {

absl::StatusOr<std::optional<double>> StepContext::NumberFor(std::string_view parameter,
                                                             ClassId label) const {
  const Value& value = arguments()[parameter];
  if (const auto* number = std::get_if<double>(&value)) return *number;
  const auto* numbers = std::get_if<ClassNumbers>(&value);
  if (numbers == nullptr) return std::nullopt;
  for (const auto& [name, number] : *numbers) {
    if (const auto found = classes().Find(name); found.ok() && *found == label) return number;
  }
  return Invalid(parameter, " has no value for class ", Quoted(classes().names()[label]));
}

std::span<const RowId> StepContext::RowsOf(ClassId label) {
  if (!members_) members_.emplace(data().labels, classes().size());
  return (*members_)[label];
}

std::vector<RowId> StepContext::RowsOf(std::span<const Target> chosen) {
  std::vector<RowId> rows;
  for (const Target& target : chosen) {
    const std::span<const RowId> members = RowsOf(target.label);
    rows.insert(rows.end(), members.begin(), members.end());
  }
  return rows;
}

std::shared_ptr<const Dataset> StepContext::PoolOf(ClassId label) {
  return std::make_shared<Dataset>(data().Take(RowsOf(label)));
}

absl::StatusOr<std::unique_ptr<NeighborSearch>> StepContext::SearchAllRows(size_t queries) {
  ISOCLASS_ASSIGN_OR_RETURN(const Metric* fitted, metric());
  return std::make_unique<NeighborSearch>(*fitted, data().features, data().labels, queries,
                                          monitor());
}

absl::Status StepContext::Warn(std::string_view code, ClassId label, std::string_view message) {
  const std::string& name = classes().names()[label];
  return host_.Warn(code, name, absl::StrCat("class ", Quoted(name), " ", message));
}

absl::StatusOr<size_t> StepContext::OwnNeighborCount(std::string_view parameter, ClassId label) {
  return CutNeighborCount(parameter, SizeOf(label) - 1, label);
}

absl::StatusOr<size_t> StepContext::NeighborCount(std::string_view parameter,
                                                  std::span<const Target> asking) {
  size_t count = 0;
  for (const Target& target : asking) {
    ISOCLASS_ASSIGN_OR_RETURN(count, CutNeighborCount(parameter, data().rows() - 1, target.label));
  }
  return count;
}

absl::StatusOr<size_t> StepContext::CutNeighborCount(std::string_view parameter, size_t available,
                                                     ClassId label) {
  const size_t asked = arguments().Count(parameter);
  if (asked <= available) return asked;
  ISOCLASS_RETURN_IF_ERROR(Warn(warning_code::kFewerNeighbors, label,
                                absl::StrCat("uses ", parameter, "=", available, " rather than ",
                                             asked, ", as there are no more rows to choose from")));
  return available;
}

}  // namespace isoclass
