#include "client/cli/files/csv_reader.h"

#include <algorithm>
#include <mutex>

#include "absl/strings/ascii.h"
#include "arrow/array/array_binary.h"
#include "arrow/csv/reader.h"
#include "arrow/io/memory.h"
#include "arrow/util/utf8.h"
#include "client/cli/files/csv_cells.h"
#include "client/cli/files/csv_layout.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/text.h"
#include "core/table/table.h"

namespace isoclass {
namespace {

using TablePtr = std::shared_ptr<arrow::Table>;

size_t LineOf(std::string_view text, size_t offset) {
  return std::ranges::count(text.substr(0, offset), '\n') + 1;
}

absl::Status CheckUtf8(std::string_view text) {
  arrow::util::InitializeUTF8();
  if (arrow::util::ValidateUTF8(text)) return absl::OkStatus();
  size_t start = 0;
  for (size_t end = 0; (end = text.find('\n', start)) != std::string_view::npos; start = end + 1) {
    if (!arrow::util::ValidateUTF8(text.substr(start, end - start))) break;
  }
  return Invalid("line ", LineOf(text, start), " is not UTF-8 text; save the file as CSV UTF-8");
}

absl::StatusOr<TablePtr> ReadText(const std::shared_ptr<arrow::Buffer>& buffer, CsvLayout layout) {
  std::mutex mutex;
  absl::Status ragged;
  layout.parsing.invalid_row_handler = [&](const arrow::csv::InvalidRow& row) {
    if (row.text.find_first_not_of(" \t\r,;|\x1A") == std::string_view::npos) {
      return arrow::csv::InvalidRowResult::Skip;
    }
    const std::scoped_lock lock(mutex);
    ragged.Update(Invalid("a row has ", row.actual_columns, " cells, but the header has ",
                          row.expected_columns, ": ", Quoted(row.text)));
    return arrow::csv::InvalidRowResult::Error;
  };
  auto reading = arrow::csv::ReadOptions::Defaults();
  reading.column_names = layout.names;
  reading.block_size = 4 << 20;
  auto converting = arrow::csv::ConvertOptions::Defaults();
  converting.check_utf8 = false;
  for (const std::string& name : layout.names) converting.column_types[name] = arrow::large_utf8();

  const auto body = arrow::SliceBuffer(buffer, static_cast<int64_t>(layout.body_offset));
  ISOCLASS_ASSIGN_OR_RETURN(const auto reader, FromArrow(arrow::csv::TableReader::Make(
                                                   arrow::io::default_io_context(),
                                                   std::make_shared<arrow::io::BufferReader>(body),
                                                   reading, layout.parsing, converting)));
  absl::StatusOr<TablePtr> table = FromArrow(reader->Read());
  const std::scoped_lock lock(mutex);
  ISOCLASS_RETURN_IF_ERROR(ragged);
  return table;
}

// A quote that opens in the last column and never closes would swallow the rows after it.
absl::Status CheckLastQuote(std::string_view text, const arrow::Table& cells) {
  if (cells.num_rows() == 0) return absl::OkStatus();
  ISOCLASS_ASSIGN_OR_RETURN(const ArrayPtr last,
                            Combine(cells.columns().back()->Slice(cells.num_rows() - 1)));
  const std::string_view cell = static_cast<const arrow::LargeStringArray&>(*last).GetView(0);
  const bool spans_lines = cell.find_first_of("\r\n") != std::string_view::npos;
  // A closing quote follows an even number of escaped ones.
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(" \t\r\n,;|") + 1);
  const size_t final_quotes = trimmed.size() - (trimmed.find_last_not_of('"') + 1);
  if (!spans_lines || final_quotes % 2 == 1) return absl::OkStatus();
  return Invalid("row ", cells.num_rows() - 1, " opens a quote that never closes: ", Quoted(cell));
}

// Spreadsheets save an empty row as nothing but separators.
absl::StatusOr<TablePtr> WithoutEmptyRows(const TablePtr& cells) {
  RowMask filled(cells->num_rows());
  size_t empty_rows = filled.size();
  for (const ChunksPtr& column : cells->columns()) {
    size_t row = 0;
    for (const ArrayPtr& chunk : column->chunks()) {
      const auto& strings = static_cast<const arrow::LargeStringArray&>(*chunk);
      for (int64_t i = 0; i < strings.length(); ++i, ++row) {
        if (filled[row] != 0 || absl::StripAsciiWhitespace(strings.GetView(i)).empty()) continue;
        filled[row] = 1;
        --empty_rows;
      }
    }
    if (empty_rows == 0) return cells;
  }
  const std::vector<RowId> rows = RowsIn(filled);
  arrow::ChunkedArrayVector columns = cells->columns();
  for (ChunksPtr& column : columns) {
    ISOCLASS_ASSIGN_OR_RETURN(column, Take(column, rows));
  }
  return arrow::Table::Make(cells->schema(), std::move(columns));
}

}  // namespace

absl::StatusOr<Source> ReadCsv(const std::shared_ptr<arrow::Buffer>& text,
                               const CsvOptions& options) {
  const std::string_view view(*text);
  ISOCLASS_RETURN_IF_ERROR(CheckUtf8(view));
  ISOCLASS_ASSIGN_OR_RETURN(const CsvLayout layout, FindCsvLayout(view, options.label));
  if (absl::StripAsciiWhitespace(view.substr(layout.body_offset)).empty()) {
    return Invalid("the file has a header but no rows");
  }
  ISOCLASS_ASSIGN_OR_RETURN(const TablePtr all_rows, ReadText(text, layout));

  CsvText csv{.notes = std::vector<ColumnNote>(layout.names.size())};
  ISOCLASS_ASSIGN_OR_RETURN(csv.cells, WithoutEmptyRows(all_rows));
  ISOCLASS_RETURN_IF_ERROR(CheckLastQuote(view, *csv.cells));
  csv.dialect = {layout.parsing.delimiter, FindDecimalMark(*csv.cells, layout.parsing.delimiter)};
  arrow::FieldVector fields(layout.names.size());
  arrow::ChunkedArrayVector columns(layout.names.size());
  ISOCLASS_RETURN_IF_ERROR(ForEachIndex(columns.size(), [&](int j) -> absl::Status {
    ISOCLASS_ASSIGN_OR_RETURN(columns[j], ReadCells(csv.cells->column(j), options.nulls,
                                                    csv.dialect.decimal_mark, csv.notes[j]));
    fields[j] = arrow::field(layout.names[j], columns[j]->type());
    return absl::OkStatus();
  }));
  return Source{arrow::Table::Make(arrow::schema(std::move(fields)), std::move(columns)),
                std::move(csv)};
}

}  // namespace isoclass
