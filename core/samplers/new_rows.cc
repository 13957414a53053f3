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

// Returns false, with `out` spoilt, if the column holds something that needs more care.
template <typename T>
bool InterpolatePlainFloats(Cells<T> cells, const Block& block, T* out) {
  if constexpr (std::is_floating_point_v<T>) {
    if (cells.null_flags != nullptr || !block.all_have_partners) return false;
    const RowId* parents = block.parents.data();
    const RowId* partners = block.partners.data();
    const double* gaps = block.gaps.data();
    // A NaN or an overflow in any cell shows in the sum.
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < block.gaps.size(); ++i) {
      const double parent = cells[parents[i]];
      out[i] = static_cast<T>(parent + (gaps[i] * (cells[partners[i]] - parent)));
      sum += std::abs(out[i]);
    }
    return sum <= kMaxMagnitude;
  }
  return false;
}

void WriteNumbers(const Column& source, double noise, Block& block, Column& column, size_t at) {
  source.Visit([&]<typename T>(Cells<T> cells) {
    T* out = column.mutable_values<T>() + at;
    if (noise == 0 && InterpolatePlainFloats(cells, block, out)) {
      if (uint8_t* flags = column.mutable_null_flags())
        std::fill_n(flags + at, block.gaps.size(), 0);
      return;
    }
    column.CopyRows(at, source, block.parents);
    if (noise == 0 && block.none_has_a_partner) return;
    for (size_t i = 0; i < block.parents.size(); ++i) {
      if (cells.is_null(block.parents[i])) continue;
      const RowId partner = block.partners[i];
      const bool moves = partner != kNoRow && !cells.is_null(partner);
      if (!moves && noise == 0) continue;
      double shift = moves ? block.gaps[i] * Difference(out[i], cells[partner]) : 0;
      if (noise != 0) shift += noise * block.randoms[i].Normal();
      out[i] = Shifted(out[i], shift);
    }
  });
}

void WriteBlock(const NewRows& rows, size_t first, size_t size, Table& features, Lineage& lineage,
                size_t at) {
  Block block(rows, first, size);
  const Dataset& pool = *rows.pool;
  std::vector<RowId> donors = block.parents;
  for (size_t j = 0; j < features.columns.size(); ++j) {
    const Column& source = pool.features.columns[j];
    if (source.field().is_numeric()) {
      WriteNumbers(source, rows.noise.empty() ? 0 : rows.noise[j], block, features.columns[j], at);
      continue;
    }
    for (size_t i = 0; rows.donor && i < size; ++i) {
      const RowId parent = block.parents[i];
      donors[i] = source.IsNull(parent) ? parent : rows.donor(parent, j, block.randoms[i]);
    }
    features.columns[j].CopyRows(at, source, donors);
  }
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
