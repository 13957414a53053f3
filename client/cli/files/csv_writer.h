// Writes CSV. Arrow's own writer quotes every string, which would change the text of real rows;
// this one quotes a cell only where it must.
#pragma once

#include "absl/status/status.h"
#include "arrow/io/interfaces.h"
#include "arrow/table.h"

namespace isoclass {

absl::Status WriteCsv(const arrow::Table& table, char separator, arrow::io::OutputStream& stream);

}  // namespace isoclass
