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

using Values = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;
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

Column ViewNumPy(nb::handle column, Field field, size_t rows) {
  const auto values = nb::cast<Values>(column.attr("values"), /*convert=*/false);
  const nb::object nulls = column.attr("nulls");
  const auto flags = nulls.is_none() ? NullFlags() : nb::cast<NullFlags>(nulls, /*convert=*/false);
  const int64_t stride = rows > 1 ? values.stride(0) : 1;
  if (values.size() != rows || stride < 1 || (flags.is_valid() && flags.size() != rows)) {
    throw nb::value_error("columns must have one length, and run forwards in memory");
  }
  return Column::View(std::move(field), values.data(),
                      reinterpret_cast<const uint8_t*>(flags.data()), nullptr, stride);
}

Values ValuesOf(nb::handle column) { return nb::cast<Values>(column.attr("values")); }

}  // namespace

Table ViewTable(nb::handle columns) {
  Table table{.rows = ValuesOf(columns[0]).size()};
  for (const nb::handle column : columns) {
    const nb::object arrow = column.attr("arrow");
    table.columns.push_back(
        arrow.is_none()
            ? ViewNumPy(column, FieldOfColumn(column, TypeOf(ValuesOf(column))), table.rows)
            : ImportArrow(arrow, FieldOfColumn(column, {}), table.rows));
  }
  return table;
}

Table ViewTableLike(const Table& model, nb::handle columns) {
  Table table{.rows = ValuesOf(columns[0]).size()};
  for (const nb::handle column : columns) {
    const Column& like = model.columns.at(table.columns.size());
    Column& view = table.columns.emplace_back(ViewNumPy(column, like.field(), table.rows));
    // An alias that owns nothing, as the model outlives the view.
    view.set_dictionary({std::shared_ptr<void>(), &like.dictionary()});
  }
  return table;
}

}  // namespace isoclass::python
