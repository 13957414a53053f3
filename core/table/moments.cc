#include "core/table/moments.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/base/prefetch.h"
#include "core/base/buffer.h"
#include "core/base/parallel.h"

namespace isoclass {
namespace {

constexpr size_t kBlockRows = 512;

// A task takes a stretch of rows of this many columns, which in a matrix share their cache lines.
constexpr size_t kBandColumns = 32;

// Sums are taken about the first value, which keeps a large offset from swamping the variance. Row
// i goes to partial sum i % kLanes, in any memory layout, so that the results are the same.
constexpr size_t kLanes = 8;

// A column's partial sums are `stride` apart.
Moments FromSums(const double* sums, const double* squares, size_t stride, double shift,
                 size_t count) {
  double mean = 0;
  double square = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    mean += sums[lane * stride];
    square += squares[lane * stride];
  }
  mean /= static_cast<double>(count);
  square /= static_cast<double>(count);
  return {.count = count, .mean = shift + mean, .variance = std::max(square - (mean * mean), 0.0)};
}

// A NaN or a value anywhere near the limit shows in the result.
bool AreOfOrdinaryValues(const Moments& block) {
  return std::abs(block.mean) + std::sqrt(block.variance * kBlockRows) < kMaxMagnitude / 2;
}

template <typename T>
Moments MomentsOfValues(const T* values, size_t count) {
  if (count == 0) return {};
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
  return FromSums(sums.data(), squares.data(), 1, shift, count);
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
    const Moments moments = MomentsOfValues(values, end - begin);
    if (AreOfOrdinaryValues(moments)) return moments;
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

// The same for a band of adjacent columns of a row-major matrix, of which `cells` is the first.
template <typename T>
void MergeMatrixBlock(Cells<T> cells, size_t begin, size_t end, std::span<Moments> totals) {
  constexpr size_t kRowsAhead = 8;
  const size_t width = totals.size();
  const T* first = cells.values + (begin * cells.stride);
  std::array<double, kBandColumns> shifts{};
  std::copy_n(first, width, shifts.begin());
  std::array<double, kLanes * kBandColumns> sums{};
  std::array<double, kLanes * kBandColumns> squares{};
  for (size_t i = 0; i < end - begin; ++i) {
    const T* row = first + (i * cells.stride);
    for (size_t j = 0; j < width && begin + i + kRowsAhead < end; j += 64 / sizeof(T)) {
      absl::PrefetchToLocalCache(row + (kRowsAhead * cells.stride) + j);
    }
    const size_t lane = i % kLanes * kBandColumns;
#pragma omp simd
    for (size_t j = 0; j < width; ++j) {
      const double offset = static_cast<double>(row[j]) - shifts[j];
      sums[lane + j] += offset;
      squares[lane + j] += offset * offset;
    }
  }
  for (size_t j = 0; j < width; ++j, ++cells.values) {
    const Moments block = FromSums(&sums[j], &squares[j], kBandColumns, shifts[j], end - begin);
    Merge(AreOfOrdinaryValues(block) ? block : MomentsOfBlock(cells, begin, end), totals[j]);
  }
}

}  // namespace

std::vector<Moments> MomentsOf(const Table& table) {
  constexpr size_t kStretchRows = 32 * kBlockRows;
  const size_t width = table.columns.size();
  const size_t matrix_width = table.MatrixWidth();
  // Long columns that lie apart gain nothing from a wide band, and smaller tasks divide more
  // evenly.
  const bool apart = width > 0 && table.columns.front().stride() == 1 && table.rows >= kStretchRows;
  const size_t band_columns = apart ? 2 : kBandColumns;
  const size_t bands = DivideUp(width, band_columns);
  std::vector<Moments> parts(DivideUp(table.rows, kStretchRows) * width);
  ParallelEach(DivideUp(table.rows, kStretchRows) * bands, [&](size_t task) {
    const size_t stretch = task / bands;
    const size_t first = task % bands * band_columns;
    const size_t end = std::min(table.rows, (stretch + 1) * kStretchRows);
    const auto band =
        std::span(table.columns).subspan(first, std::min(band_columns, width - first));
    const auto is_numeric = [](const Column& column) { return column.field().is_numeric(); };
    if (first + band.size() <= matrix_width && std::ranges::all_of(band, is_numeric)) {
      const auto totals = std::span(parts).subspan((stretch * width) + first, band.size());
      band.front().Visit([&](auto cells) {
        for (size_t row = stretch * kStretchRows; row < end; row += kBlockRows) {
          MergeMatrixBlock(cells, row, std::min(end, row + kBlockRows), totals);
        }
      });
      return;
    }
    const size_t step = table.columns[first].stride() > 1 ? kBlockRows : kStretchRows;
    for (size_t start = stretch * kStretchRows; start < end; start += step) {
      for (size_t j = first; j < first + band.size(); ++j) {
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
