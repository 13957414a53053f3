// The entry point of the core: rebalances a table.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/job/limits.h"
#include "core/job/monitor.h"
#include "core/pipeline/job.h"
#include "core/pipeline/part.h"
#include "core/pipeline/report.h"
#include "core/samplers/new_rows.h"
#include "core/table/dataset.h"

namespace isoclass {

// A finished job whose added rows have yet to be made, so it takes no memory for them.
// The output is the input rows that stay, in input order, and then the added rows.
class Resampling {
 public:
  // Of the `added` rows, only those in `wanted` count.
  Resampling(Table input, RowMask keep, std::vector<NewRows> added, Report report,
             std::optional<RowRange> wanted);

  // Shares its cells with the table that was given.
  const Table& input() const { return input_; }
  const RowMask& keep() const { return keep_; }
  size_t added_rows() const { return wanted_.count; }
  const Report& report() const { return report_; }

  // Writes added rows [first, first + count) to `table` and `lineage`, from their row `at` on.
  // `table` must be writable, with the schema of the input and null flags where it has them.
  // Thread-safe; the rows do not depend on the slicing.
  void WriteAdded(size_t first, size_t count, Table& table, Lineage& lineage, size_t at) const;

 private:
  Table input_;
  RowMask keep_;
  std::vector<NewRows> added_;
  // How many rows there are up to the end of each of added_.
  std::vector<size_t> ends_;
  RowRange wanted_;
  Report report_;
};

// Runs on the calling thread's oneTBB arena. The same table and job give the same result at any
// thread count.
absl::StatusOr<Resampling> Resample(const Table& table, const Job& job, Monitor& monitor,
                                    const Limits& limits = {}, const Part& part = {});

}  // namespace isoclass
