#include "core/table/moments.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/buffer.h"
#include "core/base/parallel.h"

namespace isoclass {
namespace {

constexpr size_t kBlockRows = 512;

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
  std::array<T, kBlockRows> present;
  if (cells.null_flags == nullptr) {
    const T* values = cells.values + begin;
    if (cells.stride != 1) {
      present[0] = cells[begin];
      for (size_t row = begin + 1; row < end; ++row) present[row - begin] = cells[row];
      values = present.data();
    }
    // A NaN or a value anywhere near the limit shows in the result.
    const Moments moments = MomentsOfValues(values, end - begin);
    const double spread = std::sqrt(moments.variance * kBlockRows);
    if (std::abs(moments.mean) + spread < kMaxMagnitude / 2) return moments;
  }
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
  constexpr size_t kStretchRows = 32 * kBlockRows;
  const size_t width = table.columns.size();
  // A task takes a stretch of rows of a few columns, which in a matrix share their cache lines.
  constexpr size_t kBandColumns = 32;
  const size_t bands = DivideUp(width, kBandColumns);
  std::vector<Moments> parts(DivideUp(table.rows, kStretchRows) * width);
  ParallelEach(DivideUp(table.rows, kStretchRows) * bands, [&](size_t task) {
    const size_t stretch = task / bands;
    const size_t first = task % bands * kBandColumns;
    const size_t end = std::min(table.rows, (stretch + 1) * kStretchRows);
    const size_t step = table.columns[first].stride() > 1 ? kBlockRows : kStretchRows;
    for (size_t start = stretch * kStretchRows; start < end; start += step) {
      for (size_t j = first; j < std::min(width, first + kBandColumns); ++j) {
        if (!table.columns[j].field().is_numeric()) continue;
        table.columns[j].Visit([&](auto cells) {
          for (size_t row = start; row < std::min(end, start + step); row += kBlockRows) {
            Merge(MomentsOfBlock(cells, row, std::min(end, row + kBlockRows)),
                  parts[(stretch * width) + j]);
          }
        });
      }
    }
  });
  std::vector<Moments> moments(width);
  for (size_t i = 0; i < parts.size(); ++i) Merge(parts[i], moments[i % width]);
  return moments;
}

}  // namespace isoclass
