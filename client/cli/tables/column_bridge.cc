#include "client/cli/tables/column_bridge.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "arrow/array/array_binary.h"
#include "arrow/array/array_dict.h"
#include "arrow/array/util.h"
#include "arrow/buffer.h"
#include "arrow/type.h"
#include "arrow/util/bit_util.h"
#include "client/cli/tables/arrow_status.h"

namespace isoclass {
namespace {

constexpr std::array<std::pair<arrow::Type::type, Type>, 10> kNumberTypes = {{
    {arrow::Type::INT8, Type::kInt8},
    {arrow::Type::INT16, Type::kInt16},
    {arrow::Type::INT32, Type::kInt32},
    {arrow::Type::INT64, Type::kInt64},
    {arrow::Type::UINT8, Type::kUint8},
    {arrow::Type::UINT16, Type::kUint16},
    {arrow::Type::UINT32, Type::kUint32},
    {arrow::Type::UINT64, Type::kUint64},
    {arrow::Type::FLOAT, Type::kFloat32},
    {arrow::Type::DOUBLE, Type::kFloat64},
}};

// The next type on the way from `type` to one that the core stores; null once it is there.
TypePtr NextType(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::DICTIONARY:
      return static_cast<const arrow::DictionaryType&>(type).value_type();
    case arrow::Type::STRING:
    case arrow::Type::STRING_VIEW:
      return arrow::large_utf8();
    case arrow::Type::BOOL:
      return arrow::uint8();
    case arrow::Type::HALF_FLOAT:
      return arrow::float32();
    case arrow::Type::DATE64:
      return arrow::date32();
    case arrow::Type::DATE32:
    case arrow::Type::TIME32:
      return arrow::int32();
    case arrow::Type::TIME64:
    case arrow::Type::TIMESTAMP:
    case arrow::Type::DURATION:
      return arrow::int64();
    default:
      return arrow::is_decimal(type.id()) ? arrow::float64() : nullptr;
  }
}

Column ViewOf(const ArrayPtr& array, Field field) {
  struct Owner {
    ArrayPtr array;
    std::vector<uint8_t> null_flags;
  };
  const auto owner = std::make_shared<Owner>(array);
  for (int64_t row = 0; array->null_count() > 0 && row < array->length(); ++row) {
    owner->null_flags.push_back(array->IsNull(row) ? 1 : 0);
  }
  const auto offset = static_cast<int64_t>(array->offset() * CellBytes(field.type));
  return Column::View(std::move(field), array->data()->GetValues<uint8_t>(1, offset),
                      owner->null_flags.empty() ? nullptr : owner->null_flags.data(), owner);
}

absl::StatusOr<Column> ToStringColumn(const ArrayPtr& strings, Field field) {
  ISOCLASS_ASSIGN_OR_RETURN(const ArrayPtr encoded, DictionaryEncode(strings));
  const auto& codes = static_cast<const arrow::DictionaryArray&>(*encoded);
  const auto& values = static_cast<const arrow::LargeStringArray&>(*codes.dictionary());
  auto dictionary = std::make_shared<Dictionary>();
  for (int64_t i = 0; i < values.length(); ++i) dictionary->emplace_back(values.GetView(i));
  field.type = Type::kString;
  Column column = ViewOf(codes.indices(), std::move(field));
  column.set_dictionary(std::move(dictionary));
  return column;
}

}  // namespace

ColumnKind KindOf(const arrow::DataType& type) {
  const arrow::Type::type id = type.id();
  if (id == arrow::Type::DICTIONARY) {
    // Whatever its values are, a dictionary holds categories.
    const ColumnKind kind = KindOf(*NextType(type));
    return kind == ColumnKind::kOther || kind == ColumnKind::kTime ? kind : ColumnKind::kText;
  }
  if (arrow::is_integer(id)) return ColumnKind::kInteger;
  if (arrow::is_floating(id) || arrow::is_decimal(id)) return ColumnKind::kFloat;
  if (id == arrow::Type::BOOL) return ColumnKind::kBool;
  if (arrow::is_string(id) || id == arrow::Type::STRING_VIEW) return ColumnKind::kText;
  return NextType(type) != nullptr ? ColumnKind::kTime : ColumnKind::kOther;
}

absl::StatusOr<Column> ToColumn(const ChunksPtr& cells, Field field) {
  ChunksPtr stored = cells;
  bool is_bool = false;
  while (TypePtr next = NextType(*stored->type())) {
    const arrow::Type::type id = stored->type()->id();
    is_bool = is_bool || id == arrow::Type::BOOL;
    // As floats, two long decimals could become one category or group.
    const bool is_key = field.categorical || field.role == Role::kGroup;
    if (arrow::is_decimal(id) && is_key) next = arrow::large_utf8();
    ISOCLASS_ASSIGN_OR_RETURN(stored, Cast(stored, next));
  }
  ISOCLASS_ASSIGN_OR_RETURN(const ArrayPtr array, Combine(stored));
  const auto* number =
      std::ranges::find(kNumberTypes, array->type_id(), &decltype(kNumberTypes)::value_type::first);
  if (number == kNumberTypes.end()) return ToStringColumn(array, std::move(field));
  field.type = is_bool ? Type::kBool : number->second;
  return ViewOf(array, std::move(field));
}

absl::StatusOr<ChunksPtr> ToArrow(const Column& column, size_t rows, const TypePtr& type) {
  if (const TypePtr next = NextType(*type)) {
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr stored, ToArrow(column, rows, next));
    return Cast(stored, type);
  }
  const auto length = static_cast<int64_t>(rows);
  std::shared_ptr<arrow::Buffer> validity;
  if (column.null_flags() != nullptr) {
    ISOCLASS_ASSIGN_OR_RETURN(validity, FromArrow(arrow::AllocateEmptyBitmap(length)));
    uint8_t* bits = validity->mutable_data();
    for (int64_t row = 0; row < length; ++row) {
      arrow::bit_util::SetBitTo(bits, row, column.null_flags()[row] == 0);
    }
  }
  const auto values = arrow::Buffer::Wrap(column.bytes(), rows * CellBytes(column.type()));
  return Chunks(arrow::MakeArray(arrow::ArrayData::Make(type, length, {validity, values})));
}

}  // namespace isoclass
