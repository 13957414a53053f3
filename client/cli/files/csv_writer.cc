#include "client/cli/files/csv_writer.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "arrow/array/array_binary.h"
#include "client/cli/tables/arrow_status.h"
#include "client/cli/tables/number_text.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

bool NeedsQuotes(std::string_view text, char separator) {
  // No early exit, so that the loop vectorises.
  uint8_t found = 0;
  for (const char c : text) {
    found |= static_cast<uint8_t>(c == separator) | static_cast<uint8_t>(c == '"') |
             static_cast<uint8_t>(c == '\n') | static_cast<uint8_t>(c == '\r');
  }
  return found != 0;
}

// The most bytes that so many cells take, with their quotes and separators.
size_t RoomFor(size_t cells, size_t bytes) { return (3 * cells) + (2 * bytes); }

// Returns the end of what it wrote.
char* WriteCell(std::string_view cell, char separator, char* out) {
  if (!NeedsQuotes(cell, separator)) return std::ranges::copy(cell, out).out;
  *out++ = '"';
  for (const char c : cell) out = std::fill_n(out, c == '"' ? 2 : 1, c);
  *out++ = '"';
  return out;
}

std::string FormatHeader(const arrow::Schema& schema, char separator) {
  std::string header;
  for (const std::string& name : schema.field_names()) {
    std::string cell(RoomFor(1, name.size()), '\0');
    header.append(cell.data(), WriteCell(name, separator, cell.data()));
    header += separator;
  }
  header.back() = '\n';
  return header;
}

// The text of some rows, in memory that is used again for later ones.
class Block {
 public:
  std::string_view text() const { return {room_.data(), size_}; }

  absl::Status Format(const arrow::Table& rows, char separator) {
    struct TextColumn {
      std::shared_ptr<arrow::LargeStringArray> cells;
      bool may_need_quotes;
    };
    size_ = 0;
    if (rows.num_rows() == 0) return absl::OkStatus();
    std::vector<TextColumn> columns;
    size_t room = 0;
    for (int j = 0; j < rows.num_columns(); ++j) {
      const absl::StatusOr<ArrayPtr> text = ToText(rows.column(j));
      if (!text.ok()) {
        return Invalid("column ", Quoted(rows.field(j)->name()), " cannot be written as CSV (",
                       text.status().message(), "); write Parquet instead");
      }
      const std::string_view bytes = BytesOf(**text);
      columns.push_back({std::static_pointer_cast<arrow::LargeStringArray>(*text),
                         NeedsQuotes(bytes, separator)});
      room += RoomFor(rows.num_rows(), bytes.size());
    }
    if (room_.size() < room) room_.resize(room);

    char* out = room_.data();
    for (int64_t row = 0; row < rows.num_rows(); ++row) {
      for (const auto& [cells, may_need_quotes] : columns) {
        if (cells->IsValid(row)) {
          const std::string_view cell = cells->GetView(row);
          out =
              may_need_quotes ? WriteCell(cell, separator, out) : std::ranges::copy(cell, out).out;
        }
        *out++ = separator;
      }
      out[-1] = '\n';
    }
    size_ = out - room_.data();
    return absl::OkStatus();
  }

 private:
  std::string room_;
  size_t size_ = 0;
};

absl::Status WriteBlocks(const std::vector<Block>& blocks, arrow::io::OutputStream& stream) {
  for (const Block& block : blocks) ISOCLASS_RETURN_IF_ERROR(FromArrow(stream.Write(block.text())));
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteCsv(const arrow::Table& table, char separator, arrow::io::OutputStream& stream) {
  const int64_t rows = table.num_rows();
  const int64_t block_rows = std::max<int64_t>(128, 25'000 / table.num_columns());
  std::vector<Block> ready(4 * ThreadCount());
  std::vector<Block> next(ready.size());
  std::string header = FormatHeader(*table.schema(), separator);
  // Some blocks are written, and perhaps compressed, while the next are formatted. The header waits
  // for the first of them, so that a column that CSV cannot hold leaves a pipe empty.
  for (int64_t first = 0; first < rows; first += block_rows * std::ssize(next)) {
    absl::Status written;
    absl::Status formatted;
    ParallelPair([&] { written = WriteBlocks(ready, stream); },
                 [&] {
                   formatted = ForEachIndex(next.size(), [&](int i) {
                     const int64_t start = std::min(rows, first + (i * block_rows));
                     return next[i].Format(*table.Slice(start, block_rows), separator);
                   });
                 });
    ISOCLASS_RETURN_IF_ERROR(written);
    ISOCLASS_RETURN_IF_ERROR(formatted);
    ISOCLASS_RETURN_IF_ERROR(FromArrow(stream.Write(std::exchange(header, ""))));
    ready.swap(next);
  }
  ISOCLASS_RETURN_IF_ERROR(FromArrow(stream.Write(header)));
  return WriteBlocks(ready, stream);
}

}  // namespace isoclass
