// A job's result in memory. The core and the client fill it in the same way.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/pipeline/job.h"
#include "core/pipeline/part.h"
#include "core/pipeline/report.h"
#include "core/table/dataset.h"

namespace isoclass {

enum class Shape : uint8_t {
  kWholeTable,
  // For a caller that assembles the result from its own copy of the input.
  kChangesOnly,
};

// Gives a writable table of that many rows, with the input's schema and null flags. For a caller
// that wants the result in memory of its own.
using TableAllocator = std::function<Table(size_t rows)>;

struct Output {
  // Writes the rows that stay, and leaves room for `added_rows` more.
  static absl::StatusOr<Output> Begin(const Table& input, const RowMask& keep, size_t added_rows,
                                      Shape shape, const TableAllocator& allocate = nullptr);

  // The first row of `table` and `lineage` that is an added one.
  size_t first_added() const { return table.rows - added_rows; }

  // The input rows that stay, in ascending order.
  std::vector<RowId> kept;
  size_t added_rows = 0;
  // The rows that stay, unless the shape is kChangesOnly, and then the added rows.
  Table table;
  // For each row of `table`.
  Lineage lineage;
  Report report;
};

class Resampling;

// Makes all the rows of `result`.
absl::StatusOr<Output> MakeOutput(const Resampling& result, Shape shape, Monitor& monitor,
                                  const TableAllocator& allocate = nullptr);

// Runs `job` in this process and makes all of its rows.
absl::StatusOr<Output> ResampleInProcess(const Table& table, const Job& job, Shape shape,
                                         Monitor& monitor, const TableAllocator& allocate = nullptr,
                                         const Part& part = {});

}  // namespace isoclass
