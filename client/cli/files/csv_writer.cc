#include "client/cli/files/csv_writer.h"

#include <algorithm>
#include <string>
#include <vector>

#include "arrow/array/array_binary.h"
#include "client/cli/tables/arrow_ops.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

bool NeedsQuotes(std::string_view text, char separator) {
  // No early exit, so that the loop vectorises.
  unsigned found = 0;
  for (const char c : text) {
    found |= static_cast<unsigned>(c == separator) | static_cast<unsigned>(c == '"') |
             static_cast<unsigned>(c == '\n') | static_cast<unsigned>(c == '\r');
  }
  return found != 0;
}

void AppendCell(std::string_view cell, char separator, std::string& out) {
  if (!NeedsQuotes(cell, separator)) {
    out += cell;
    return;
  }
  out += '"';
  for (const char c : cell) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

// One column's text for a block of rows.
struct TextColumn {
  std::shared_ptr<arrow::LargeStringArray> cells;
  bool plain;
};

absl::StatusOr<TextColumn> TextOf(const ChunksPtr& cells, char separator) {
  ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr text, Cast(cells, arrow::large_utf8()));
  ISOCLASS_ASSIGN_OR_RETURN(const ArrayPtr array, Combine(text));
  const auto strings = std::static_pointer_cast<arrow::LargeStringArray>(array);
  const std::string_view all(
      reinterpret_cast<const char*>(strings->raw_data()) + strings->value_offset(0),
      strings->total_values_length());
  return TextColumn{strings, !NeedsQuotes(all, separator)};
}

absl::Status FormatRows(const arrow::Table& rows, char separator, std::string& out) {
  std::vector<TextColumn> columns;
  for (int j = 0; j < rows.num_columns(); ++j) {
    const absl::StatusOr<TextColumn> text = TextOf(rows.column(j), separator);
    if (!text.ok()) {
      return Invalid("column ", Quoted(rows.field(j)->name()), " cannot be written as CSV (",
                     text.status().message(), "); write Parquet instead");
    }
    columns.push_back(*text);
  }
  for (int64_t row = 0; row < rows.num_rows(); ++row) {
    for (const TextColumn& column : columns) {
      const std::string_view cell = column.cells->IsValid(row) ? column.cells->GetView(row) : "";
      if (column.plain) {
        out += cell;
      } else {
        AppendCell(cell, separator, out);
      }
      out += separator;
    }
    out.back() = '\n';
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteCsv(const arrow::Table& table, char separator, arrow::io::OutputStream& stream) {
  std::string header;
  for (const auto& field : table.fields()) {
    AppendCell(field->name(), separator, header);
    header += separator;
  }
  header.back() = '\n';
  ISOCLASS_RETURN_IF_ERROR(FromArrow(stream.Write(header)));

  const int64_t block_rows = std::max<int64_t>(256, 100'000 / table.num_columns());
  std::vector<std::string> blocks(4 * ThreadCount());
  for (int64_t first = 0; first < table.num_rows(); first += block_rows * std::ssize(blocks)) {
    ISOCLASS_RETURN_IF_ERROR(ForEachIndex(blocks.size(), [&](int i) {
      const int64_t start = first + (i * block_rows);
      blocks[i].clear();
      if (start >= table.num_rows()) return absl::OkStatus();
      return FormatRows(*table.Slice(start, block_rows), separator, blocks[i]);
    }));
    for (const std::string& block : blocks)
      ISOCLASS_RETURN_IF_ERROR(FromArrow(stream.Write(block)));
  }
  return absl::OkStatus();
}

}  // namespace isoclass
