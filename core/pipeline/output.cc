#include "core/pipeline/output.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/pipeline/resample.h"

namespace isoclass {

absl::StatusOr<Output> Output::Begin(const Table& input, const RowMask& keep, size_t added_rows,
                                     Shape shape, const TableAllocator& allocate) {
  constexpr size_t kManyRows = 32'768;
  Output output{.kept = RowsIn(keep), .added_rows = added_rows};
  const size_t rows = (shape == Shape::kWholeTable ? output.kept.size() : 0) + added_rows;
  const size_t bytes = rows * (input.RowBytes() + (2 * sizeof(RowId)));
  if (const absl::Status fits = FitsThisMachine(bytes); !fits.ok()) {
    return WithPlace(fits, absl::StrCat("no room for the result of ", rows, " rows"));
  }
  output.table = allocate ? allocate(rows) : input.AllocateLike(rows);
  const auto copied = std::span(output.kept).first(rows - added_rows);
  // The lineage is one thread's work, so the others copy cells meanwhile.
  const auto begin_lineage = [&] {
    output.lineage.Resize(rows);
    std::ranges::copy(copied, output.lineage.parent.begin());
  };
  const auto copy_cells = [&] { output.table.CopyRows(0, input, copied); };
  if (rows > kManyRows) {
    ParallelPair(begin_lineage, copy_cells);
  } else {
    begin_lineage();
    copy_cells();
  }
  return output;
}

absl::StatusOr<Output> MakeOutput(const Resampling& result, Shape shape, Monitor& monitor,
                                  const TableAllocator& allocate) {
  const size_t added = result.added_rows();
  ISOCLASS_ASSIGN_OR_RETURN(Output output,
                            Output::Begin(result.input(), result.keep(), added, shape, allocate));
  output.report = result.report();
  monitor.Set({.stage = "making rows", .total = added});
  const size_t slice = RowsBetweenChecks(result.input());
  for (size_t first = 0; first < added; first += slice) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    const size_t count = std::min(slice, added - first);
    result.WriteAdded(first, count, output.table, output.lineage, output.first_added() + first);
    monitor.Advance(count);
  }
  return output;
}

absl::StatusOr<Output> ResampleInProcess(const Table& table, const Job& job, Shape shape,
                                         Monitor& monitor, const TableAllocator& allocate,
                                         const Part& part) {
  return CatchingBadAlloc([&]() -> absl::StatusOr<Output> {
    ISOCLASS_ASSIGN_OR_RETURN(const Resampling result, Resample(table, job, monitor, {}, part));
    return MakeOutput(result, shape, monitor, allocate);
  });
}

}  // namespace isoclass
