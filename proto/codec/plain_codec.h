// Between the core's tables and the plain rows that people type as JSON.
#pragma once

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/table/table.h"
#include "isoclass/v1/table.pb.h"

namespace isoclass {

// How many rows of `table` surely fit in a message of plain rows.
size_t RowsPerPlainMessage(const Table& table);

void EncodePlain(const Table& table, size_t first, size_t count, v1::PlainRows& message);

// Writes `message` to `table` from row `at` on. The table must have room, and be nullable
// throughout. `code_of(column, text)` gives the dictionary index of a string.
absl::Status DecodePlain(const v1::PlainRows& message, Table& table, size_t at,
                         absl::FunctionRef<int32_t(size_t, const std::string&)> code_of);

}  // namespace isoclass
