#include "client/cli/files/csv_reader.h"

#include <algorithm>
#include <limits>
#include <mutex>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "arrow/csv/reader.h"
#include "arrow/io/memory.h"
#include "client/cli/files/csv_cells.h"
#include "client/cli/files/csv_layout.h"
#include "client/cli/files/decimal_mark.h"
#include "client/cli/files/huge_pages.h"
#include "client/cli/files/text_encoding.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/text.h"
#include "core/table/table.h"

namespace isoclass {
namespace {

// Where the first line from `start` on begins that is `row`, which the parser gives without a
// place.
size_t OffsetOf(std::string_view row, std::string_view text, size_t start) {
  const auto is_line_end = [](char c) { return c == '\r' || c == '\n'; };
  for (; start < text.size(); ++start) {
    if (!is_line_end(text[start - 1]) || !text.substr(start).starts_with(row)) continue;
    if (start + row.size() == text.size() || is_line_end(text[start + row.size()])) break;
  }
  return start;
}

// Keeps the first row that is neither empty nor as wide as the header. Thread-safe.
class RaggedRows {
 public:
  RaggedRows(std::string_view text, size_t body_offset) : text_(text), body_offset_(body_offset) {}

  arrow::csv::InvalidRowResult Meet(const arrow::csv::InvalidRow& row) {
    if (row.text.find_first_not_of(" \t\r,;|\x1A") == std::string_view::npos) {
      return arrow::csv::InvalidRowResult::Skip;
    }
    const size_t offset = OffsetOf(row.text, text_, body_offset_);
    const std::scoped_lock lock(mutex_);
    if (offset < first_offset_) {
      first_offset_ = offset;
      first_ = Invalid("line ", LineOf(text_, offset), ": a row has ", row.actual_columns,
                       row.actual_columns == 1 ? " cell" : " cells", ", but the header has ",
                       row.expected_columns, ": ", Quoted(row.text));
    }
    return arrow::csv::InvalidRowResult::Error;
  }

  absl::Status First() {
    const std::scoped_lock lock(mutex_);
    return first_;
  }

 private:
  std::string_view text_;
  size_t body_offset_;
  std::mutex mutex_;
  size_t first_offset_ = std::string_view::npos;
  absl::Status first_;
};

// Every cell as a large string.
absl::StatusOr<TablePtr> ReadText(const BufferPtr& text, CsvLayout layout) {
  const auto ragged = std::make_shared<RaggedRows>(std::string_view(*text), layout.body_offset);
  layout.parsing.invalid_row_handler = [ragged](const arrow::csv::InvalidRow& row) {
    return ragged->Meet(row);
  };
  auto reading = arrow::csv::ReadOptions::Defaults();
  reading.column_names = layout.names;
  auto converting = arrow::csv::ConvertOptions::Defaults();
  converting.check_utf8 = false;
  for (const std::string& name : layout.names) converting.column_types[name] = arrow::large_utf8();
  const BufferPtr body = arrow::SliceBuffer(text, static_cast<int64_t>(layout.body_offset));
  // Where a cell may span lines, one thread has to follow every quote to find where blocks end.
  layout.parsing.newlines_in_values = absl::StrContains(std::string_view(*body), '"');
  const auto read_in_blocks = [&](int64_t block_bytes) -> arrow::Result<TablePtr> {
    reading.block_size = static_cast<int32_t>(block_bytes);
    ARROW_ASSIGN_OR_RAISE(const auto reader, arrow::csv::TableReader::Make(
                                                 arrow::io::IOContext(HugePagePool()),
                                                 std::make_shared<arrow::io::BufferReader>(body),
                                                 reading, layout.parsing, converting));
    return reader->Read();
  };

  // Blocks are parsed in parallel, and each has a cost for each column.
  const int64_t block_bytes = std::clamp<int64_t>(std::ssize(layout.names) << 14, 1 << 20, 1 << 26);
  arrow::Result<TablePtr> table = read_in_blocks(block_bytes);
  if (!table.ok() && ragged->First().ok()) {
    // A row is longer than a block, most likely for a quote that never closes.
    table = read_in_blocks(std::numeric_limits<int32_t>::max() / 2);
  }
  ISOCLASS_RETURN_IF_ERROR(ragged->First());
  return FromArrow(std::move(table));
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
    AllCells(*column, [&](std::string_view cell) {
      if (filled[row] == 0 && !cell.empty()) {
        filled[row] = 1;
        --empty_rows;
      }
      ++row;
      return true;
    });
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

absl::StatusOr<Source> ReadCsv(const BufferPtr& bytes, const CsvOptions& options) {
  ISOCLASS_ASSIGN_OR_RETURN(const BufferPtr text, ToUtf8(bytes, options.encoding));
  const std::string_view view(*text);
  ISOCLASS_ASSIGN_OR_RETURN(const CsvLayout layout, FindCsvLayout(view, options.label));
  if (absl::StripAsciiWhitespace(view.substr(layout.body_offset)).empty()) {
    return Invalid("the file has a header but no rows");
  }
  ISOCLASS_ASSIGN_OR_RETURN(const TablePtr all_rows, ReadText(text, layout));

  CsvText csv{.notes = std::vector<ColumnNote>(layout.names.size())};
  ISOCLASS_ASSIGN_OR_RETURN(csv.cells, WithoutEmptyRows(all_rows));
  ISOCLASS_RETURN_IF_ERROR(CheckLastQuote(view, *csv.cells));
  csv.dialect.separator = layout.parsing.delimiter;
  ISOCLASS_ASSIGN_OR_RETURN(csv.dialect.decimal_mark,
                            options.decimal_mark
                                ? *options.decimal_mark
                                : FindDecimalMark(*csv.cells, csv.dialect.separator));
  const CellSyntax syntax(options.nulls, csv.dialect.decimal_mark);
  arrow::FieldVector fields(layout.names.size());
  arrow::ChunkedArrayVector columns(layout.names.size());
  ISOCLASS_RETURN_IF_ERROR(ForEachIndex(columns.size(), [&](int j) -> absl::Status {
    ISOCLASS_ASSIGN_OR_RETURN(columns[j], ReadCells(*csv.cells->column(j), syntax, csv.notes[j]));
    fields[j] = arrow::field(layout.names[j], columns[j]->type());
    return absl::OkStatus();
  }));
  return Source{arrow::Table::Make(arrow::schema(std::move(fields)), std::move(columns)),
                std::move(csv)};
}

}  // namespace isoclass
