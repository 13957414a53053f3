#include "core/table/table.h"

#include <algorithm>
#include <numeric>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

bool AreConsecutive(std::span<const RowId> rows) {
  return std::ranges::adjacent_find(rows, [](RowId a, RowId b) { return b != a + 1; }) ==
         rows.end();
}

// `source` and `out` are the first columns of two matrices of the same width.
void CopyMatrixRows(const Column& source, std::span<const RowId> rows, Column& out, size_t at) {
  constexpr size_t kBytesPerTask = size_t{1} << 20;
  const size_t row_bytes = source.stride() * CellBytes(source.type());
  ParallelBlocks(rows.size(), DivideUp(kBytesPerTask, row_bytes), [&](size_t begin, size_t end) {
    while (begin < end) {
      size_t run = 1;
      while (begin + run < end && rows[begin + run] == rows[begin + run - 1] + 1) ++run;
      std::copy_n(source.bytes() + (rows[begin] * row_bytes), run * row_bytes,
                  out.mutable_values() + ((at + begin) * row_bytes));
      begin += run;
    }
  });
}

}  // namespace

std::vector<RowId> RowsIn(std::span<const uint8_t> mask) {
  // The spare slot lets the loop store without a branch.
  std::vector<RowId> rows(std::ranges::count(mask, 1) + 1);
  size_t count = 0;
  for (size_t row = 0; row < mask.size(); ++row) {
    rows[count] = static_cast<RowId>(row);
    count += mask[row];
  }
  rows.pop_back();
  return rows;
}

std::vector<RowId> AllRows(size_t count) {
  std::vector<RowId> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

void SortDistinct(std::vector<RowId>& rows) {
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
}

size_t Table::MatrixWidth() const {
  if (columns.empty()) return 0;
  const Column& first = columns.front();
  const size_t width = first.stride();
  if (width < 2 || width > columns.size() || first.type() == Type::kString) return 0;
  for (size_t j = 0; j < width; ++j) {
    const Column& column = columns[j];
    if (column.type() != first.type() || column.stride() != width ||
        column.null_flags() != nullptr ||
        column.bytes() != first.bytes() + (j * CellBytes(first.type()))) {
      return 0;
    }
  }
  return width;
}

Table Table::AllocateLike(size_t row_count, size_t width) const {
  Table table{.rows = row_count};
  table.columns.reserve(columns.size());
  if (width > 0) {
    const size_t cell_bytes = CellBytes(columns.front().type());
    const auto matrix = std::make_shared<Buffer<std::byte>>(row_count * width * cell_bytes);
    for (size_t j = 0; j < width; ++j) {
      table.columns.push_back(Column::View(columns[j].field(), matrix->data() + (j * cell_bytes),
                                           nullptr, matrix, width));
    }
  }
  // One block can lie on huge pages where each column alone is too small for them. An odd number of
  // cache lines for each keeps the cells of a row from competing for one set of the cache.
  constexpr size_t kCacheLine = 64;
  const std::span<const Column> rest = std::span(columns).subspan(width);
  std::vector<size_t> starts = {0};
  for (const Column& column : rest) {
    const size_t lines = DivideUp(column.BytesFor(row_count), kCacheLine) | 1;
    starts.push_back(starts.back() + (lines * kCacheLine));
  }
  const auto block = std::make_shared<Buffer<std::byte>>(starts.back());
  for (size_t j = 0; j < rest.size(); ++j) {
    table.columns.push_back(rest[j].PlaceLike(row_count, block->data() + starts[j], block));
  }
  return table;
}

Table Table::Take(std::span<const RowId> chosen) const {
  Table table = AllocateLike(chosen.size());
  table.CopyRows(0, *this, chosen);
  return table;
}

void Table::CopyRows(size_t at, const Table& source, std::span<const RowId> chosen) {
  if (chosen.empty()) return;
  const size_t width = MatrixWidth();
  const size_t first = width > 0 && width == source.MatrixWidth() ? width : 0;
  if (first > 0) CopyMatrixRows(source.columns.front(), chosen, columns.front(), at);

  const bool consecutive = AreConsecutive(chosen);
  const auto copy = [&](size_t j, size_t begin, size_t end) {
    if (consecutive) {
      columns[j].CopyRange(at + begin, source.columns[j], chosen[begin], end - begin);
    } else {
      columns[j].CopyRows(at + begin, source.columns[j], chosen.subspan(begin, end - begin));
    }
  };
  const auto is_strided = [&](const Table& table) {
    return first < columns.size() && table.columns[first].stride() > 1;
  };
  if (is_strided(*this) || is_strided(source)) {
    // These columns share cache lines, so a block of rows is finished while it is in cache.
    ParallelBlocks(chosen.size(), 256, [&](size_t begin, size_t end) {
      for (size_t j = first; j < columns.size(); ++j) copy(j, begin, end);
    });
    return;
  }
  // Tasks take whole columns, so that no two threads fault in the same huge page.
  constexpr size_t kCellsPerTask = 32'768;
  const size_t columns_per_task = std::max<size_t>(1, kCellsPerTask / chosen.size());
  ParallelBlocks(columns.size() - first, columns_per_task, [&](size_t begin, size_t end) {
    for (size_t j = begin; j < end; ++j) copy(first + j, 0, chosen.size());
  });
}

Table Table::WithRole(Role role) const {
  Table table{.rows = rows};
  for (const Column& column : columns) {
    if (column.field().role == role) table.columns.push_back(column);
  }
  return table;
}

size_t Table::RowBytes() const {
  size_t bytes = 0;
  for (const Column& column : columns) bytes += column.BytesFor(1);
  return bytes;
}

absl::Status ValidateSchema(std::span<const Field> fields, bool needs_label) {
  if (fields.size() > kMaxColumns) {
    return Invalid("the table has ", fields.size(), " columns; the limit is ", kMaxColumns);
  }
  absl::flat_hash_set<std::string_view> names;
  for (const Field& field : fields) {
    if (!names.insert(field.name).second) {
      return Invalid("two columns are named ", Quoted(field.name));
    }
  }
  const auto labels = std::ranges::count(fields, Role::kLabel, &Field::role);
  if (labels > 1 || (labels == 0 && needs_label)) {
    return Invalid("exactly one column must be the label, but ", labels, " are");
  }
  if (const auto groups = std::ranges::count(fields, Role::kGroup, &Field::role); groups > 1) {
    return Invalid("at most one column may be the group, but ", groups, " are");
  }
  return absl::OkStatus();
}

std::vector<Field> SchemaOf(const Table& table) {
  std::vector<Field> fields;
  fields.reserve(table.columns.size());
  for (const Column& column : table.columns) fields.push_back(column.field());
  return fields;
}

size_t RowsPerTask(const Table& table) {
  constexpr size_t kCellsPerTask = 131'072;
  return std::clamp<size_t>(kCellsPerTask / std::max<size_t>(1, table.columns.size()), 64, 8192);
}

size_t RowsBetweenChecks(const Table& table) { return 16 * ThreadCount() * RowsPerTask(table); }

}  // namespace isoclass
