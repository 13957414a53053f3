// Columns of equal length.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "core/table/column.h"

namespace isoclass {

inline constexpr size_t kMaxColumns = 50'000;

// A byte a row: 1 if the row is chosen, else 0.
using RowMask = std::vector<uint8_t>;

std::vector<RowId> RowsIn(std::span<const uint8_t> mask);

// 0, 1, ..., count - 1.
std::vector<RowId> AllRows(size_t count);

// Sorts `rows`, and drops repeats.
void SortDistinct(std::vector<RowId>& rows);

// values[i] for each i of `indices`.
template <typename Values>
auto Pick(const Values& values, std::span<const RowId> indices) {
  std::vector<typename Values::value_type> picked(indices.size());
  for (size_t i = 0; i < indices.size(); ++i) picked[i] = values[indices[i]];
  return picked;
}

// The indices below `count` that pass `test`.
template <typename Test>
std::vector<RowId> RowsWhere(size_t count, const Test& test) {
  RowMask mask(count);
  for (size_t row = 0; row < count; ++row) mask[row] = test(static_cast<RowId>(row)) ? 1 : 0;
  return RowsIn(mask);
}

// Cheap to copy: copies share their cells.
struct Table {
  std::vector<Column> columns;
  size_t rows = 0;

  // How many leading columns are the whole of one row-major matrix without null flags, as those of
  // a NumPy array are; 0 if they are not. Such rows are copied and made whole, which is faster.
  size_t MatrixWidth() const;

  // Unwritten rows with this table's schema, and its matrix if it has one.
  Table AllocateLike(size_t row_count) const { return AllocateLike(row_count, MatrixWidth()); }

  // The same with a matrix of the first `width` columns, which have one type and no null flags.
  Table AllocateLike(size_t row_count, size_t width) const;

  // A copy of the given rows.
  Table Take(std::span<const RowId> chosen) const;

  // Overwrites the rows from `at` on; see Column::CopyRows.
  void CopyRows(size_t at, const Table& source, std::span<const RowId> chosen);

  // The columns that have `role`, sharing their cells.
  Table WithRole(Role role) const;

  size_t RowBytes() const;
};

// Requires distinct names, at most one label and at most one group.
absl::Status ValidateSchema(std::span<const Field> fields, bool needs_label = true);

std::vector<Field> SchemaOf(const Table& table);

// A number of rows of `table` that is worth a task and fits in cache.
size_t RowsPerTask(const Table& table);

// A number of rows that all threads together write in a few milliseconds.
size_t RowsBetweenChecks(const Table& table);

}  // namespace isoclass
