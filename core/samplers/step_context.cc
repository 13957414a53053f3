#include "core/samplers/step_context.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/warning.h"

namespace isoclass {
namespace {

// How many leading columns a pool holds as a row-major matrix: those that are floats of one type. A
// new row reads two rows at random, which then takes a few cache lines rather than two a column.
size_t PoolMatrixWidth(const Table& table) {
  constexpr size_t kFewColumns = 3;
  const auto is_other = [&](const Column& column) {
    return (column.type() != Type::kFloat32 && column.type() != Type::kFloat64) ||
           column.type() != table.columns.front().type() || !column.field().is_numeric() ||
           column.null_flags() != nullptr || column.stride() != 1;
  };
  const size_t width = std::ranges::find_if(table.columns, is_other) - table.columns.begin();
  return width > kFewColumns ? width : table.MatrixWidth();
}

}  // namespace

absl::StatusOr<std::vector<Target>> StepContext::TargetsAt(
    std::span<const size_t> other_sizes) const {
  ISOCLASS_ASSIGN_OR_RETURN(
      Targets resolved, ResolveStrategy(inputs_.strategy, inputs_.direction, classes(), other_sizes,
                                        inputs_.original_sizes));
  return std::move(resolved.classes);
}

std::optional<double> StepContext::NumberFor(std::string_view parameter, ClassId label) const {
  const auto* numbers = std::get_if<ClassNumbers>(&arguments()[parameter]);
  if (numbers == nullptr) return arguments().OptionalNumber(parameter);
  for (const auto& [name, number] : *numbers) {
    if (const auto found = classes().Find(name); found.ok() && *found == label) return number;
  }
  return std::nullopt;
}

absl::StatusOr<double> StepContext::RequiredNumberFor(std::string_view parameter, ClassId label,
                                                      double otherwise) const {
  const std::optional<double> number = NumberFor(parameter, label);
  if (number || !std::holds_alternative<ClassNumbers>(arguments()[parameter]))
    return number.value_or(otherwise);
  return Invalid(parameter, " has no value for class ", Quoted(classes().names()[label]));
}

std::vector<RowId> StepContext::RowsNotOf(ClassId label) const {
  return RowsWhere(data().rows(), [&](RowId row) { return data().labels[row] != label; });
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
  const std::span<const RowId> rows = RowsOf(label);
  const Table& features = data().features;
  return std::make_shared<Dataset>(
      data().TakeInto(features.AllocateLike(rows.size(), PoolMatrixWidth(features)), rows));
}

std::unique_ptr<NeighborSearch> StepContext::SearchAllRows(size_t queries) {
  return std::make_unique<NeighborSearch>(PointSource(metric(), data().features), data().labels,
                                          queries, monitor());
}

absl::Status StepContext::Warn(std::string_view code, ClassId label, std::string_view message) {
  const std::string& name = classes().names()[label];
  return host_.Warn(code, name, absl::StrCat("class ", Quoted(name), " ", message));
}

absl::StatusOr<size_t> StepContext::NeighborCount(std::string_view parameter, size_t available,
                                                  ClassId label) {
  const size_t asked = arguments().Count(parameter);
  const size_t count = std::min(asked, available);
  // Each row that may ask holds a list.
  const size_t list_bytes = count * (sizeof(RowId) + sizeof(double));
  const size_t lists = std::min(SizeOf(label), data().rows());
  ISOCLASS_RETURN_IF_ERROR(
      ClaimMemory(static_cast<double>(lists * list_bytes), "its neighbour lists"));
  if (count < asked) {
    ISOCLASS_RETURN_IF_ERROR(
        Warn(warning_code::kFewerNeighbors, label,
             absl::StrCat("uses ", parameter, "=", available, " rather than ", asked,
                          ", as there are no more rows to choose from")));
  }
  return count;
}

absl::StatusOr<size_t> StepContext::NeighborCount(std::string_view parameter) {
  size_t count = 0;
  for (const Target& target : targets()) {
    ISOCLASS_ASSIGN_OR_RETURN(count, NeighborCount(parameter, data().rows() - 1, target.label));
  }
  return count;
}

}  // namespace isoclass
