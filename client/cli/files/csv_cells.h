// Reads the text of CSV cells as numbers, bools, dates and nulls.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/tables/arrow_ops.h"
#include "client/cli/tables/source.h"

namespace isoclass {

// What people write for a missing value, beside nothing at all.
const std::vector<std::string>& UsualNulls();

// ',' if the first rows of `cells` have decimal commas, else '.'.
char FindDecimalMark(const arrow::Table& cells, char separator);

// Gives a column of large strings the narrowest type that loses nothing: int64, uint64, double,
// bool, an ISO 8601 date or time, or else string. Whole numbers with a leading zero are codes, and
// stay strings. Spaces around a cell do not count.
absl::StatusOr<ChunksPtr> ReadCells(const ChunksPtr& text, const std::vector<std::string>& nulls,
                                    char decimal_mark, ColumnNote& note);

}  // namespace isoclass
