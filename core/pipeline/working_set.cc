#include "core/pipeline/working_set.h"

#include <algorithm>
#include <vector>

#include "core/base/parallel.h"
#include "core/pipeline/report.h"

namespace isoclass {
namespace {

// Room for the neighbour lists that a step claims, at the usual counts.
constexpr double kListBytes = 16 * (sizeof(RowId) + sizeof(double));

struct StepSize {
  size_t rows;
  size_t targeted;
};

// Between two steps, the earlier one's outcome and both copies of the rows are held at once.
double Peak(const Plan& plan, const Table& features, std::span<const StepSize> sizes) {
  double peak = 0;
  double previous = 0;
  for (size_t i = 0; i < plan.size(); ++i) {
    const double copy = i == 0 ? 0 : DatasetBytes(features, sizes[i].rows);
    const double own = StepBytes(*plan[i].method, features, sizes[i].rows, sizes[i].targeted);
    const double lists =
        plan[i].method->measures ? kListBytes * static_cast<double>(sizes[i].targeted) : 0;
    peak = std::max(peak, copy + std::max(previous, own + lists));
    previous = copy + own + lists;
  }
  return peak;
}

}  // namespace

double DatasetBytes(const Table& features, size_t rows) {
  // An eighth more, as a large buffer may be rounded up to whole huge pages.
  constexpr double kRounding = 1.125;
  constexpr double kBytesPerColumn = 256;
  const size_t row_bytes = features.RowBytes() + sizeof(ClassId) + (3 * sizeof(RowId));
  return (kRounding * static_cast<double>(rows) * static_cast<double>(row_bytes)) +
         (kBytesPerColumn * static_cast<double>(features.columns.size()));
}

double StepBytes(const Method& method, const Table& features, size_t rows, size_t targeted) {
  constexpr double kIndexBytesPerRow = 24;
  constexpr double kSearchBytesPerRow = 256;
  constexpr double kScratchPerThread = 1 << 20;
  constexpr double kScratchPerColumn = 4096;
  const auto columns = static_cast<double>(features.columns.size());
  double bytes = (kIndexBytesPerRow * static_cast<double>(rows)) + DatasetBytes(features, 0);
  if (method.direction == Direction::kOver) bytes += DatasetBytes(features, targeted);
  if (!method.measures) return bytes;

  const auto read = static_cast<double>(method.reads_only_targets ? targeted : rows);
  const double row_bytes = (method.working_copies * columns * sizeof(double)) + kSearchBytesPerRow;
  // A thread has no work, and so no scratch, without some rows of its own.
  const double threads = std::min(static_cast<double>(ThreadCount()), 1 + (read / 1024));
  return bytes + (read * row_bytes) +
         (threads * (kScratchPerThread + (kScratchPerColumn * columns)));
}

double WorkingSet(const Plan& plan, const Table& features, const Classes& classes,
                  std::span<const size_t> sizes) {
  ClassCounts now(sizes.begin(), sizes.end());
  std::vector<StepSize> steps;
  for (const PlannedStep& step : plan) {
    StepSize& size = steps.emplace_back(Total(now), 0);
    if (size.rows == 0) continue;
    // A strategy that does not fit these sizes is for the step itself to refuse.
    const Targets targets =
        ResolveStrategy(step.strategy, step.method->direction, classes, now, sizes)
            .value_or(Targets{});
    for (const Target& target : targets.classes) {
      size.targeted += std::exchange(now[target.label], target.size);
    }
  }
  return Peak(plan, features, steps);
}

double LikelyWorkingSet(const Plan& plan, const Table& features, size_t rows) {
  std::vector<StepSize> steps;
  StepSize size{.rows = rows, .targeted = rows / 10};
  for (const PlannedStep& step : plan) {
    steps.push_back(size);
    if (step.method->direction == Direction::kOver) size.rows = 2 * rows;
  }
  return Peak(plan, features, steps);
}

}  // namespace isoclass
