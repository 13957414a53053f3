#include "core/table/moments.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/buffer.h"
#include "core/base/parallel.h"

namespace isoclass {
namespace {

constexpr size_t kBlockRows = 2048;

// Sums are taken about the first value, which keeps a large offset from swamping the variance.
template <typename T>
Moments MomentsOfValues(const T* values, size_t count) {
  if (count == 0) return {};
  constexpr size_t kLanes = 8;
  const auto shift = static_cast<double>(values[0]);
  std::array<double, kLanes> sums{};
  std::array<double, kLanes> squares{};
  const auto add = [&](size_t i, size_t lane) {
    const double offset = static_cast<double>(values[i]) - shift;
    sums[lane] += offset;
    squares[lane] += offset * offset;
  };
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
#pragma omp simd
    for (size_t lane = 0; lane < kLanes; ++lane) add(i + lane, lane);
  }
  for (; i < count; ++i) add(i, i % kLanes);

  double mean = 0;
  double square = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    mean += sums[lane];
    square += squares[lane];
  }
  mean /= static_cast<double>(count);
  square /= static_cast<double>(count);
  return {.count = count, .mean = shift + mean, .variance = std::max(square - (mean * mean), 0.0)};
}

template <typename T>
Moments MomentsOfBlock(Cells<T> cells, size_t begin, size_t end) {
  if (cells.null_flags == nullptr) {
    // A NaN or a value anywhere near the limit shows in the result.
    const Moments moments = MomentsOfValues(cells.values + begin, end - begin);
    const double spread = std::sqrt(moments.variance * kBlockRows);
    if (std::abs(moments.mean) + spread < kMaxMagnitude / 2) return moments;
  }
  std::array<T, kBlockRows> present;
  size_t count = 0;
  for (size_t row = begin; row < end; ++row) {
    if (cells.is_null(row)) continue;
    if (std::abs(static_cast<double>(cells[row])) > kMaxMagnitude) {
      return {.first_excessive_row = static_cast<RowId>(row)};
    }
    present[count++] = cells[row];
  }
  return MomentsOfValues(present.data(), count);
}

// Chan, Golub and LeVeque's pairwise update.
void Merge(const Moments& part, Moments& total) {
  if (total.first_excessive_row == kNoRow) total.first_excessive_row = part.first_excessive_row;
  if (part.count == 0) return;
  total.count += part.count;
  const double share = static_cast<double>(part.count) / static_cast<double>(total.count);
  const double gap = part.mean - total.mean;
  total.mean += share * gap;
  total.variance = ((1 - share) * (total.variance + (share * gap * gap))) + (share * part.variance);
}

}  // namespace

std::vector<Moments> MomentsOf(const Table& table) {
  constexpr size_t kCellsPerTask = 65'536;
  std::vector<Moments> moments(table.columns.size());
  const size_t columns_per_task = DivideUp(kCellsPerTask, table.rows + 1);
  ParallelBlocks(moments.size(), columns_per_task, [&](size_t first, size_t last) {
    for (size_t j = first; j < last; ++j) {
      if (!table.columns[j].field().is_numeric()) continue;
      table.columns[j].Visit([&](auto cells) {
        for (size_t row = 0; row < table.rows; row += kBlockRows) {
          Merge(MomentsOfBlock(cells, row, std::min(table.rows, row + kBlockRows)), moments[j]);
        }
      });
    }
  });
  return moments;
}

}  // namespace isoclass
