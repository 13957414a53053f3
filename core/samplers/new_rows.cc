#include "core/samplers/new_rows.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "absl/numeric/int128.h"
#include "core/base/parallel.h"
#include "core/table/moments.h"

namespace isoclass {
namespace {

// b - a, without overflow.
template <typename T>
double Difference(T a, T b) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    const uint64_t size = static_cast<uint64_t>(std::max(a, b)) - std::min(a, b);
    return std::copysign(static_cast<double>(size), b < a ? -1.0 : 1.0);
  } else {
    return static_cast<double>(b) - static_cast<double>(a);
  }
}

// value + shift, within the range of T.
template <typename T>
T Shifted(T value, double shift) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) {
    constexpr double kLimit = std::min<double>(Limits::max(), kMaxMagnitude);
    return static_cast<T>(std::min(std::max(value + shift, -kLimit), kLimit));
  } else {
    // The shift is rounded rather than the sum, which a double may not hold.
    const absl::int128 steps = std::abs(shift) < 0x1p62
                                   ? absl::int128(std::llrint(shift))
                                   : absl::int128(std::clamp(shift, -0x1p65, 0x1p65));
    return static_cast<T>(std::clamp<absl::int128>(steps + value, Limits::min(), Limits::max()));
  }
}

// The origins of some consecutive rows, member by member, for loops over one column.
struct Block {
  Block(const NewRows& rows, size_t first, size_t size)
      : parents(size), partners(size), gaps(size), randoms(size) {
    for (size_t i = 0; i < size; ++i) {
      randoms[i] = rows.random.Fork(first + i);
      const Origin origin = rows.origin(first + i, randoms[i]);
      parents[i] = origin.parent;
      partners[i] = origin.partner;
      gaps[i] = origin.gap;
    }
    all_have_partners = std::ranges::find(partners, kNoRow) == partners.end();
    none_has_a_partner = std::ranges::all_of(partners, [](RowId row) { return row == kNoRow; });
  }

  std::vector<RowId> parents;
  std::vector<RowId> partners;
  std::vector<double> gaps;
  std::vector<Random> randoms;
  bool all_have_partners;
  bool none_has_a_partner;
};

// The two fast paths below are for floats without null flags, where every row has a partner. They
// return false, with their output spoilt, if a NaN or an overflow shows in the sum of the cells.

template <typename T>
T Interpolated(double parent, double partner, double gap) {
  return static_cast<T>(parent + (gap * (partner - parent)));
}

template <typename T>
bool InterpolateColumn(Cells<T> cells, const Block& block, T* out, size_t stride) {
  const RowId* parents = block.parents.data();
  const RowId* partners = block.partners.data();
  const double* gaps = block.gaps.data();
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < block.gaps.size(); ++i) {
    out[i * stride] = Interpolated<T>(cells[parents[i]], cells[partners[i]], gaps[i]);
    sum += std::abs(out[i * stride]);
  }
  return sum <= kMaxMagnitude;
}

// `cells` is the first column of a matrix.
template <typename T>
bool InterpolateMatrix(Cells<T> cells, const Block& block, T* out) {
  const size_t width = cells.stride;
  double sum = 0;
  for (size_t i = 0; i < block.gaps.size(); ++i, out += width) {
    const T* parent = cells.values + (block.parents[i] * width);
    const T* partner = cells.values + (block.partners[i] * width);
    const double gap = block.gaps[i];
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < width; ++j) {
      out[j] = Interpolated<T>(parent[j], partner[j], gap);
      sum += std::abs(out[j]);
    }
  }
  return sum <= kMaxMagnitude;
}

// Returns how many leading columns it wrote.
size_t WriteMatrix(const NewRows& rows, const Block& block, Table& features, size_t at) {
  const Table& pool = rows.pool->features;
  const size_t width = pool.MatrixWidth();
  const auto is_numeric = [](const Column& column) { return column.field().is_numeric(); };
  if (width == 0 || features.MatrixWidth() != width || !rows.noise.empty() ||
      !block.all_have_partners ||
      !std::ranges::all_of(std::span(pool.columns).first(width), is_numeric)) {
    return 0;
  }
  return pool.columns.front().Visit([&]<typename T>(Cells<T> cells) -> size_t {
    if constexpr (std::is_floating_point_v<T>) {
      T* out = features.columns.front().mutable_values<T>() + (at * width);
      if (InterpolateMatrix(cells, block, out)) return width;
    }
    return 0;
  });
}

void WriteNumbers(const Column& source, double noise, Block& block, Column& column, size_t at) {
  source.Visit([&]<typename T>(Cells<T> cells) {
    const size_t stride = column.stride();
    T* out = column.mutable_values<T>() + (at * stride);
    if constexpr (std::is_floating_point_v<T>) {
      const bool plain = noise == 0 && block.all_have_partners && column.null_flags() == nullptr;
      if (plain && InterpolateColumn(cells, block, out, stride)) return;
    }
    column.CopyRows(at, source, block.parents);
    for (size_t i = 0; i < block.parents.size(); ++i) {
      if (cells.is_null(block.parents[i])) continue;
      const RowId partner = block.partners[i];
      const bool moves = partner != kNoRow && !cells.is_null(partner);
      if (!moves && noise == 0) continue;
      T& cell = out[i * stride];
      double shift = moves ? block.gaps[i] * Difference(cell, cells[partner]) : 0;
      if (noise != 0) shift += noise * block.randoms[i].Normal();
      cell = Shifted(cell, shift);
    }
  });
}

void WriteCells(const NewRows& rows, Block& block, Table& features, size_t at) {
  const Table& pool = rows.pool->features;
  if (block.none_has_a_partner && rows.noise.empty() && !rows.donor) {
    features.CopyRows(at, pool, block.parents);
    return;
  }
  std::vector<RowId> donors = block.parents;
  for (size_t j = WriteMatrix(rows, block, features, at); j < features.columns.size(); ++j) {
    const Column& source = pool.columns[j];
    if (source.field().is_numeric()) {
      WriteNumbers(source, rows.noise.empty() ? 0 : rows.noise[j], block, features.columns[j], at);
      continue;
    }
    for (size_t i = 0; rows.donor && i < donors.size(); ++i) {
      const RowId parent = block.parents[i];
      donors[i] = source.IsNull(parent) ? parent : rows.donor(parent, j, block.randoms[i]);
    }
    features.columns[j].CopyRows(at, source, donors);
  }
}

void WriteBlock(const NewRows& rows, size_t first, size_t size, Table& features, Lineage& lineage,
                size_t at) {
  Block block(rows, first, size);
  WriteCells(rows, block, features, at);
  const Dataset& pool = *rows.pool;
  for (size_t i = 0; i < size; ++i) {
    const RowId partner = block.partners[i];
    lineage.parent[at + i] = pool.ParentOf(block.parents[i]);
    lineage.partner[at + i] =
        partner == kNoRow ? pool.PartnerOf(block.parents[i]) : pool.ParentOf(partner);
  }
}

}  // namespace

void NewRows::Write(size_t first, size_t size, Table& features, Lineage& lineage, size_t at) const {
  ParallelBlocks(size, RowsPerTask(features), [&](size_t begin, size_t end) {
    WriteBlock(*this, first + begin, end - begin, features, lineage, at + begin);
  });
}

NewRows CopiesOf(std::shared_ptr<const Dataset> pool, std::vector<RowId> rows, ClassId label) {
  return {.label = label,
          .count = rows.size(),
          .pool = std::move(pool),
          .origin = [rows = std::move(rows)](size_t index, Random&) {
            return Origin{.parent = rows[index]};
          }};
}

}  // namespace isoclass
