// Finds whether a CSV file writes one and a half as 1.5 or as 1,5.
#pragma once

#include "absl/status/statusor.h"
#include "arrow/table.h"

namespace isoclass {

// '.' or ',', by the first fractions in each column of large strings. It is an error if they all
// look like 1.234 and stand among whole numbers, as they would with a thousands separator.
absl::StatusOr<char> FindDecimalMark(const arrow::Table& cells, char separator);

}  // namespace isoclass
