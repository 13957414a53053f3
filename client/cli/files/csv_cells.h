// Reads the text of CSV cells as numbers, bools, dates and nulls.
#pragma once

#include "absl/status/statusor.h"
#include "client/cli/files/cell_syntax.h"
#include "client/cli/tables/arrow_ops.h"
#include "client/cli/tables/source.h"

namespace isoclass {

// Gives a column of large strings the narrowest type that loses nothing: int64, uint64, double,
// bool, an ISO 8601 date or time, or else string. Whole numbers with a leading zero are codes, and
// stay strings. Spaces around a cell do not count.
absl::StatusOr<ChunksPtr> ReadCells(const arrow::ChunkedArray& text, const CellSyntax& syntax,
                                    ColumnNote& note);

}  // namespace isoclass
