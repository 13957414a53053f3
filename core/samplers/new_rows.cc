#include "core/samplers/new_rows.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "absl/numeric/int128.h"
#include "core/base/buffer.h"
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

// The origins of some consecutive rows, for loops over one column.
struct Block {
  Block(const NewRows& rows, size_t first, size_t size)
      : indices(size), origins(size), parents(size), randoms(size) {
    for (size_t i = 0; i < size; ++i) {
      indices[i] = rows.draws ? (*rows.draws)[first + i] : first + i;
      randoms[i] = rows.random.Fork(indices[i]);
      origins[i] = rows.origin(indices[i], randoms[i]);
      parents[i] = origins[i].parent;
      on_segments = on_segments && origins[i].partner != kNoRow && origins[i].spread == 0;
      only_copies = only_copies && origins[i].partner == kNoRow;
    }
    const bool plain = rows.noise.empty() && !rows.model && !rows.donates_numbers;
    on_segments = on_segments && plain;
    only_copies = only_copies && plain && !rows.donor;
  }

  size_t size() const { return origins.size(); }

  std::vector<size_t> indices;
  std::vector<Origin> origins;
  std::vector<RowId> parents;
  std::vector<Random> randoms;
  // Whether every row's numbers are just a point between a parent and a partner.
  bool on_segments = true;
  bool only_copies = true;
};

// The two fast paths below are for floats without null flags, on segments. They return false, with
// their output spoilt, on a NaN or an overflow.

template <typename T>
T Interpolated(double parent, double partner, double gap) {
  return static_cast<T>(parent + (gap * (partner - parent)));
}

template <typename T>
bool InterpolateColumn(Cells<T> cells, const Block& block, T* out, size_t stride) {
  const Origin* origins = block.origins.data();
  const size_t size = block.size();
  bool in_range = true;
  for (size_t i = 0; i < size; ++i) {
    const T value =
        Interpolated<T>(cells[origins[i].parent], cells[origins[i].partner], origins[i].gap);
    out[i * stride] = value;
    in_range &= std::abs(value) <= kMaxMagnitude;
  }
  return in_range;
}

// `cells` is the first column of a matrix.
template <typename T>
bool InterpolateMatrix(Cells<T> cells, std::span<const Origin> origins, T* out) {
  const size_t width = cells.stride;
  double sum = 0;
  for (const Origin& origin : origins) {
    const T* parent = cells.values + (origin.parent * width);
    const T* partner = cells.values + (origin.partner * width);
    const double gap = origin.gap;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < width; ++j) {
      out[j] = Interpolated<T>(parent[j], partner[j], gap);
      sum += std::abs(out[j]);
    }
    out += width;
  }
  return sum <= kMaxMagnitude;
}

// The same into separate `columns`, through a tile of rows that stays in cache.
template <typename T>
bool InterpolateIntoColumns(Cells<T> cells, std::span<const Origin> origins,
                            std::span<Column> columns, size_t at) {
  constexpr size_t kTileRows = 64;
  const size_t width = columns.size();
  Buffer<T> tile(std::min(kTileRows, origins.size()) * width);
  for (size_t first = 0; first < origins.size(); first += kTileRows) {
    const size_t count = std::min(kTileRows, origins.size() - first);
    if (!InterpolateMatrix(cells, origins.subspan(first, count), tile.data())) return false;
    for (size_t j = 0; j < width; ++j) {
      const size_t stride = columns[j].stride();
      T* out = columns[j].mutable_values<T>() + ((at + first) * stride);
      for (size_t i = 0; i < count; ++i) out[i * stride] = tile[(i * width) + j];
    }
  }
  return true;
}

// Returns how many leading columns it wrote.
size_t WriteMatrix(const NewRows& rows, const Block& block, Table& features, size_t at) {
  const Table& pool = rows.pool->features;
  const size_t width = pool.MatrixWidth();
  const auto is_plain = [](const Column& column) {
    return column.field().is_numeric() && column.null_flags() == nullptr;
  };
  if (width == 0 || !block.on_segments ||
      !std::ranges::all_of(std::span(features.columns).first(width), is_plain)) {
    return 0;
  }
  return pool.columns.front().Visit([&]<typename T>(Cells<T> cells) -> size_t {
    if constexpr (std::is_floating_point_v<T>) {
      const std::span<Column> columns = std::span(features.columns).first(width);
      const bool written = features.MatrixWidth() == width
                               ? InterpolateMatrix(cells, block.origins,
                                                   columns[0].mutable_values<T>() + (at * width))
                               : InterpolateIntoColumns(cells, block.origins, columns, at);
      if (written) return width;
    }
    return 0;
  });
}

void WriteNumbers(const Column& source, double noise, Block& block, Column& column, size_t at) {
  source.Visit([&]<typename T>(Cells<T> cells) {
    const size_t stride = column.stride();
    T* out = column.mutable_values<T>() + (at * stride);
    if constexpr (std::is_floating_point_v<T>) {
      const bool plain = block.on_segments && column.null_flags() == nullptr;
      if (plain && InterpolateColumn(cells, block, out, stride)) return;
    }
    column.CopyRows(at, source, block.parents);
    for (size_t i = 0; i < block.size(); ++i) {
      const Origin& origin = block.origins[i];
      const bool moves = origin.partner != kNoRow && !cells.is_null(origin.partner);
      if (cells.is_null(origin.parent) || (!moves && noise == 0)) continue;
      T& cell = out[i * stride];
      const double gap =
          origin.gap + (origin.spread != 0 ? origin.spread * block.randoms[i].Uniform() : 0);
      double shift = moves ? gap * Difference(cell, cells[origin.partner]) : 0;
      if (noise != 0) shift += noise * block.randoms[i].Normal();
      cell = Shifted(cell, shift);
    }
  });
}

void WriteDonated(const NewRows& rows, size_t j, Block& block, Column& column, size_t at) {
  const Column& source = rows.pool->features.columns[j];
  std::vector<RowId> donors = block.parents;
  source.Visit([&](auto cells) {
    for (size_t i = 0; rows.donor && i < donors.size(); ++i) {
      if (cells.is_null(donors[i])) continue;
      const RowId donor = rows.donor(block.indices[i], block.origins[i], j, block.randoms[i]);
      if (!cells.is_null(donor)) donors[i] = donor;
    }
  });
  column.CopyRows(at, source, donors);
}

// `cell` holds the parent's, which stays if it is NaN.
template <typename T>
void SetModelled(double value, T& cell) {
  const T modelled = Shifted(T{}, std::isnan(value) ? 0 : value);
  cell = std::isnan(value) || std::isnan(cell) ? cell : modelled;
}

// Over cells that already hold the parent's.
void WriteModelled(const NewRows& rows, Block& block, Table& features, size_t at) {
  const size_t width = rows.model_columns.size();
  if (width > 0 && width == features.MatrixWidth() && rows.model_columns.back() == width - 1) {
    std::vector<double> values(width);
    VisitType(features.columns.front().type(), [&]<typename T>(T) {
      T* out = features.columns.front().mutable_values<T>() + (at * width);
      for (size_t i = 0; i < block.size(); ++i, out += width) {
        rows.model(block.origins[i], block.randoms[i], values);
        for (size_t j = 0; j < width; ++j) SetModelled(values[j], out[j]);
      }
    });
    return;
  }
  std::vector<double> values(block.size() * width);
  for (size_t i = 0; i < block.size(); ++i) {
    rows.model(block.origins[i], block.randoms[i], std::span(values).subspan(i * width, width));
  }
  for (size_t j = 0; j < width; ++j) {
    Column& column = features.columns[rows.model_columns[j]];
    column.Visit([&]<typename T>(Cells<T> cells) {
      for (size_t i = 0; i < block.size(); ++i) {
        if (cells.is_null(at + i)) continue;
        SetModelled(values[(i * width) + j], column.mutable_values<T>()[(at + i) * cells.stride]);
      }
    });
  }
}

void WriteCells(const NewRows& rows, Block& block, Table& features, size_t at) {
  const Table& pool = rows.pool->features;
  if (block.only_copies || rows.model) {
    features.CopyRows(at, pool, block.parents);
    if (rows.model) WriteModelled(rows, block, features, at);
    return;
  }
  for (size_t j = WriteMatrix(rows, block, features, at); j < features.columns.size(); ++j) {
    if (pool.columns[j].field().is_numeric() && !rows.donates_numbers) {
      WriteNumbers(pool.columns[j], rows.noise.empty() ? 0 : rows.noise[j], block,
                   features.columns[j], at);
    } else {
      WriteDonated(rows, j, block, features.columns[j], at);
    }
  }
}

void WriteBlock(const NewRows& rows, size_t first, size_t size, Table& features, Lineage& lineage,
                size_t at) {
  Block block(rows, first, size);
  WriteCells(rows, block, features, at);
  const Dataset& pool = *rows.pool;
  for (size_t i = 0; i < size; ++i) {
    const RowId partner = block.origins[i].partner;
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

Table NewRows::Make(size_t first, size_t size) const {
  Table features = pool->features.AllocateLike(size);
  Lineage lineage;
  lineage.Resize(size);
  Write(first, size, features, lineage, 0);
  return features;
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
