// Mini-batches whose classes differ by at most one row. Each class is read from a shuffled queue of
// its own, which goes on from one epoch to the next.

#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/ensemble/subset_method.h"

namespace isoclass {
namespace {

class Queue {
 public:
  Queue(std::vector<RowId> rows, Random random) : rows_(std::move(rows)), random_(random) {}

  // Shuffles as it goes, so a large class costs only the rows that are read.
  RowId Next() {
    if (read_ == rows_.size()) read_ = 0;
    std::swap(rows_[read_], rows_[read_ + random_.Below(rows_.size() - read_)]);
    return rows_[read_++];
  }

 private:
  std::vector<RowId> rows_;
  Random random_;
  size_t read_ = 0;
};

absl::StatusOr<Subsets> Draw(const SubsetContext& context) {
  if (context.strategy != Strategy(NamedStrategy::kAuto)) {
    return Invalid("it takes no sampling_strategy, as every batch is balanced");
  }
  const size_t classes = context.sizes.size();
  std::vector<RowId> batch(context.arguments.Count("batch_size"));
  if (batch.size() < classes) {
    return Invalid("batch_size is ", batch.size(), ", but a batch needs a row for each of ",
                   classes, " classes");
  }
  const size_t count =
      context.arguments.Count("epochs") *
      std::max<size_t>(1, classes * std::ranges::min(context.sizes) / batch.size());
  ISOCLASS_RETURN_IF_ERROR(context.Expect(count, batch.size()));

  std::vector<Queue> queues;
  for (std::vector<RowId>& pool : PoolsOf(context)) {
    queues.emplace_back(std::move(pool), context.random.Fork(queues.size()));
  }
  Subsets subsets;
  size_t turn = 0;
  for (size_t i = 0; i < count; ++i) {
    ISOCLASS_RETURN_IF_ERROR(context.monitor.Check());
    for (RowId& row : batch) row = queues[turn++ % classes].Next();
    subsets.Add(batch);
  }
  return subsets;
}

}  // namespace

SubsetMethod subset_methods::BalancedBatches() {
  return {.name = "balanced_batches",
          .parameters = {Parameter::Integer("batch_size", "Rows in a batch.", 32, 2, 1'000'000),
                         Parameter::Integer("epochs", "Passes over the smallest class.", 1, 1,
                                            100'000)},
          .draw = Draw};
}

}  // namespace isoclass
