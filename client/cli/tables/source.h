// A user's table as it was read.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arrow/table.h"

namespace isoclass {

struct CsvDialect {
  char separator = ',';
  char decimal_mark = '.';
};

// What reading a CSV column found beyond its type.
struct ColumnNote {
  // Dates or times in a spelling that stays text.
  bool looks_like_time = false;
  // Why the column may be numbers that were read as text; empty if there is no such doubt.
  std::string doubt;
  // Why the column is text although it has numbers, where that is not in doubt.
  std::string remark;
};

struct CsvText {
  CsvDialect dialect;
  // Every cell as it was written.
  std::shared_ptr<arrow::Table> cells;
  std::vector<ColumnNote> notes;
};

struct Source {
  std::shared_ptr<arrow::Table> table;
  // Only if it was a CSV file.
  std::optional<CsvText> csv;
};

}  // namespace isoclass
