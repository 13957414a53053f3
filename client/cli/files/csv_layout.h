// Finds the header and the separator of a CSV file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "arrow/csv/options.h"

namespace isoclass {

struct CsvLayout {
  arrow::csv::ParseOptions parsing;
  std::vector<std::string> names;
  // Where the rows start in the text.
  size_t body_offset = 0;
};

// The header is the first row with a cell named like `label`, provided that the rows above it are
// emptier or of another width, as titles are. Failing that, it is the fullest of the first rows.
absl::StatusOr<CsvLayout> FindCsvLayout(std::string_view text, std::string_view label);

}  // namespace isoclass
