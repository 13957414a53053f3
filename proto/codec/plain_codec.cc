#include "proto/codec/plain_codec.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/text.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

using ProtoValue = google::protobuf::Value;

// From here on a JSON number may have been rounded on the way.
constexpr double kInexactIntegers = 0x1p53;

void EncodeCell(const Column& column, size_t row, ProtoValue& cell) {
  if (column.IsNull(row)) {
    cell.set_null_value(google::protobuf::NULL_VALUE);
  } else if (column.type() == Type::kBool) {
    cell.set_bool_value(column.cells<uint8_t>()[row] != 0);
  } else {
    column.Visit([&]<typename T>(Cells<T> cells) {
      const auto number = static_cast<double>(cells[row]);
      const bool exact =
          std::is_integral_v<T> ? std::abs(number) < kInexactIntegers : std::isfinite(number);
      if (exact && column.type() != Type::kString) {
        cell.set_number_value(number);
      } else {
        cell.set_string_value(column.Text(row));
      }
    });
  }
}

template <typename T>
std::optional<T> DecodeNumber(const ProtoValue& cell) {
  if (cell.has_string_value()) {
    const std::string& text = cell.string_value();
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
  }
  if (!cell.has_number_value()) return std::nullopt;
  const double number = cell.number_value();
  if constexpr (std::is_integral_v<T>) {
    if (std::trunc(number) != number || std::abs(number) >= kInexactIntegers ||
        !std::in_range<T>(static_cast<int64_t>(number))) {
      return std::nullopt;
    }
  } else if (std::isfinite(number) && std::abs(number) > std::numeric_limits<T>::max()) {
    return std::nullopt;
  }
  return static_cast<T>(number);
}

// Returns whether the cell suits the column.
bool DecodeCell(const ProtoValue& cell, Column& column, size_t row,
                absl::FunctionRef<int32_t(const std::string&)> code_of) {
  column.mutable_null_flags()[row] = cell.has_null_value() ? 1 : 0;
  return VisitType(column.type(), [&]<typename T>(T zero) {
    std::optional<T> value;
    if (cell.has_null_value()) {
      value = zero;
    } else if (column.type() == Type::kString) {
      if (cell.has_string_value()) value = static_cast<T>(code_of(cell.string_value()));
    } else if (column.type() == Type::kBool) {
      if (cell.has_bool_value()) value = static_cast<T>(cell.bool_value());
    } else {
      value = DecodeNumber<T>(cell);
    }
    column.mutable_values<T>()[row] = value.value_or(zero);
    return value.has_value();
  });
}

}  // namespace

size_t RowsPerPlainMessage(const Table& table) {
  constexpr size_t kCellBytes = 32;
  size_t row_bytes = kCellBytes;
  for (const Column& column : table.columns) {
    size_t longest = 0;
    for (const std::string& text : column.dictionary()) longest = std::max(longest, text.size());
    row_bytes += kCellBytes + longest;
  }
  return std::max<size_t>(1, kChunkBytes / row_bytes);
}

void EncodePlain(const Table& table, size_t first, size_t count, v1::PlainRows& message) {
  message.Clear();
  for (size_t row = first; row < first + count; ++row) {
    google::protobuf::ListValue* cells = message.add_rows();
    for (const Column& column : table.columns) EncodeCell(column, row, *cells->add_values());
  }
}

absl::Status DecodePlain(const v1::PlainRows& message, Table& table, size_t at,
                         absl::FunctionRef<int32_t(size_t, const std::string&)> code_of) {
  for (int i = 0; i < message.rows_size(); ++i) {
    const auto& cells = message.rows(i).values();
    if (std::cmp_not_equal(cells.size(), table.columns.size())) {
      return InvalidField(absl::StrCat("plain.rows[", i, "]"), "row ", at + i, " has ",
                          cells.size(), " values, but the header has ", table.columns.size(),
                          " columns");
    }
    for (int j = 0; j < cells.size(); ++j) {
      Column& column = table.columns[j];
      const auto code = [&](const std::string& text) { return code_of(j, text); };
      if (DecodeCell(cells[j], column, at + i, code)) continue;
      return InvalidField(absl::StrCat("plain.rows[", i, "][", j, "]"), "row ", at + i,
                          " of column ", Quoted(column.name()),
                          " is not a value of that column's type (write integers from 2^53 up as "
                          "strings)");
    }
  }
  return absl::OkStatus();
}

}  // namespace isoclass
