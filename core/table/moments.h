// Means and variances of numeric columns.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/table/table.h"

namespace isoclass {

// Values beyond this are refused by whatever measures them, so that sums of squares stay finite.
inline constexpr double kMaxMagnitude = 1e100;

// Of the cells that are not null.
struct Moments {
  size_t count = 0;
  double mean = 0;
  // With divisor `count`. Exactly 0 for a constant column.
  double variance = 0;
  // The first row beyond kMaxMagnitude. If there is one, the other members mean nothing.
  RowId first_excessive_row = kNoRow;
};

// A numeric column of a table that is not at hand.
struct Summary {
  Moments moments;
  bool has_nulls = false;
  // What to call a row that is beyond kMaxMagnitude, if there is one.
  std::optional<std::string> excessive_row;
};

// One entry a column, left at its defaults for a categorical one. The same at any thread count.
std::vector<Moments> MomentsOf(const Table& table);

}  // namespace isoclass
