// Reads a CSV file, keeping both the text and the typed value of every cell.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/tables/source.h"

namespace isoclass {

struct CsvOptions {
  // The name of a column, by which the header is found.
  std::string label;
  // Cells that mean a missing value, beside empty ones.
  std::vector<std::string> nulls;
};

// `text` must be UTF-8. Rows whose cells are all empty are skipped.
absl::StatusOr<Source> ReadCsv(const std::shared_ptr<arrow::Buffer>& text,
                               const CsvOptions& options);

}  // namespace isoclass
