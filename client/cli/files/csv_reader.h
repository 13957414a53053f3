// Reads a CSV file, keeping both the text and the typed value of every cell.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/files/bytes.h"
#include "client/cli/tables/source.h"

namespace isoclass {

struct CsvOptions {
  // The name of a column, by which the header is found.
  std::string label;
  // Cells that mean a missing value, beside empty ones.
  std::vector<std::string> nulls = {"NA",  "N/A",  "n/a",  "#N/A", "<NA>", "NaN",
                                    "nan", "NULL", "null", "\\N",  "?"};
  // Of a file without a byte-order mark.
  std::string encoding = "UTF-8";
  // By default, the cells show it.
  std::optional<char> decimal_mark;
};

// Rows whose cells are all empty are skipped.
absl::StatusOr<Source> ReadCsv(const BufferPtr& bytes, const CsvOptions& options);

}  // namespace isoclass
