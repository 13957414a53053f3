#include "client/python/native/arrays.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "client/python/native/arrow_import.h"
#include "nanobind/ndarray.h"
#include "nanobind/stl/string.h"

namespace isoclass::python {
namespace {

namespace nb = nanobind;

using Values = nb::ndarray<nb::ro, nb::device::cpu>;
using NullFlags = nb::ndarray<const bool, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Type TypeOf(const Values& values) {
  if (values.dtype() == nb::dtype<bool>()) return Type::kBool;
  for (auto code = static_cast<uint8_t>(Type::kInt8); code <= static_cast<uint8_t>(Type::kFloat64);
       ++code) {
    const auto type = static_cast<Type>(code);
    if (VisitType(type, [&]<typename T>(T) { return values.dtype() == nb::dtype<T>(); }))
      return type;
  }
  throw nb::type_error("the core does not store this dtype");
}

Field FieldOfColumn(nb::handle column, Type type) {
  const auto role = nb::cast<std::string>(column.attr("role"));
  Field field{nb::cast<std::string>(column.attr("name")), type};
  if (role == "label") field.role = Role::kLabel;
  if (role == "group") field.role = Role::kGroup;
  field.categorical = role == "categorical";
  return field;
}

// Appends one column, or each of a matrix, named by its position.
void ViewNumPy(nb::handle column, const Values& values, Field field, Table& table) {
  const size_t rows = table.rows;
  const nb::object nulls = column.attr("nulls");
  const auto flags = nulls.is_none() ? NullFlags() : nb::cast<NullFlags>(nulls, /*convert=*/false);
  const int64_t stride = rows > 1 ? values.stride(0) : 1;
  if (values.shape(0) != rows || stride < 1 || (flags.is_valid() && flags.size() != rows)) {
    throw nb::value_error("columns must have one length, and run forwards in memory");
  }
  const auto* cells = static_cast<const std::byte*>(values.data());
  const auto* null_flags = reinterpret_cast<const uint8_t*>(flags.data());
  if (values.ndim() == 1) {
    table.columns.push_back(Column::View(std::move(field), cells, null_flags, nullptr, stride));
    return;
  }
  table.columns.reserve(table.columns.size() + values.shape(1) + 1);
  for (size_t j = 0; j < values.shape(1); ++j, cells += values.stride(1) * values.itemsize()) {
    field.name = std::to_string(j);
    table.columns.push_back(Column::View(field, cells, null_flags, nullptr, stride));
  }
}

Values ValuesOf(nb::handle column) {
  auto values = nb::cast<Values>(column.attr("values"), /*convert=*/false);
  if (values.ndim() < 1 || values.ndim() > 2) throw nb::value_error("a column must have cells");
  return values;
}

}  // namespace

Table ViewTable(nb::handle columns) {
  Table table{.rows = ValuesOf(columns[0]).shape(0)};
  for (const nb::handle column : columns) {
    if (const nb::object arrow = column.attr("arrow"); !arrow.is_none()) {
      table.columns.push_back(ImportArrow(arrow, FieldOfColumn(column, {}), table.rows));
      continue;
    }
    const Values values = ValuesOf(column);
    ViewNumPy(column, values, FieldOfColumn(column, TypeOf(values)), table);
  }
  return table;
}

Table ViewTableLike(const Table& model, nb::handle columns) {
  Table table{.rows = ValuesOf(columns[0]).shape(0)};
  for (const nb::handle column : columns) {
    const Column& like = model.columns.at(table.columns.size());
    ViewNumPy(column, ValuesOf(column), like.field(), table);
    // An alias that owns nothing, as the model outlives the view.
    table.columns.back().set_dictionary({std::shared_ptr<void>(), &like.dictionary()});
  }
  return table;
}

}  // namespace isoclass::python
