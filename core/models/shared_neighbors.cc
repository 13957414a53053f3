#include "core/models/shared_neighbors.h"

#include <algorithm>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace isoclass {
namespace {

struct Similar {
  RowId row;
  int64_t similarity;
};

// For each row, the `count` rows most similar to it, ties to the lower index. Two rows score, for
// each neighbour that they share, the product of its ranks counted from the far end.
std::vector<std::vector<Similar>> MostSimilar(const NeighborLists& nearest, size_t count,
                                              const Monitor& monitor) {
  const size_t k = nearest.k;
  const size_t size = nearest.rows.size() / k;
  std::vector<std::vector<Similar>> listed_by(size);
  for (const RowId row : AllRows(size)) {
    for (size_t rank = 0; rank < k; ++rank) {
      listed_by[nearest[row][rank]].push_back({row, static_cast<int64_t>(k - rank)});
    }
  }
  std::vector<std::vector<Similar>> top(size);
  ParallelBlocks(size, 32, [&](size_t begin, size_t end) {
    std::vector<int64_t> sums(size);
    std::vector<Similar> candidates;
    for (size_t i = begin; i < end && !monitor.cancelled(); ++i) {
      for (size_t rank = 0; rank < k; ++rank) {
        for (const auto [row, score] : listed_by[nearest[i][rank]])
          sums[row] += score * static_cast<int64_t>(k - rank);
      }
      sums[i] = 0;
      candidates.clear();
      for (size_t j = 0; j < size; ++j) {
        // Of the rows that share nothing, only the first can make the list.
        if (sums[j] > 0 || j < count)
          candidates.push_back({static_cast<RowId>(j), std::exchange(sums[j], 0)});
      }
      const auto last = candidates.begin() + static_cast<ptrdiff_t>(count);
      const auto rank_of = [](Similar entry) { return std::pair(-entry.similarity, entry.row); };
      std::ranges::nth_element(candidates, last, {}, rank_of);
      std::ranges::sort(candidates.begin(), last, {}, rank_of);
      top[i].assign(candidates.begin(), last);
    }
  });
  return top;
}

// The sum of a row's similarities to those of its k most similar rows that have it among theirs.
std::vector<int64_t> Densities(const std::vector<std::vector<Similar>>& top, size_t k) {
  std::vector<int64_t> densities(top.size());
  ParallelEach(top.size(), [&](size_t i) {
    for (const auto [row, similarity] : std::span(top[i]).first(k)) {
      // Similarity is symmetric, so the last entry of the other list settles it.
      const Similar last = top[row][k - 1];
      if (std::pair(-similarity, static_cast<RowId>(i)) <= std::pair(-last.similarity, last.row)) {
        densities[i] += similarity;
      }
    }
  });
  return densities;
}

RowId RootOf(std::vector<RowId>& parents, RowId row) {
  while (parents[row] != row) row = parents[row] = parents[parents[row]];
  return row;
}

}  // namespace

absl::StatusOr<Modes> FindModes(const NeighborLists& nearest, size_t kappa, double threshold,
                                const Monitor& monitor) {
  const auto top = MostSimilar(nearest, std::max(nearest.k, kappa), monitor);
  ISOCLASS_RETURN_IF_ERROR(monitor.Check());
  const auto around = [&](RowId row) { return std::span(top[row]).first(kappa); };
  const std::vector<RowId> all = AllRows(top.size());
  Modes modes{.owners = std::vector<int32_t>(top.size(), -1),
              .densities = Densities(top, nearest.k)};

  RowMask is_core(top.size());
  for (const RowId row : all) {
    double sum = 0;
    double count = 0;
    for (const Similar other : around(row)) {
      sum += static_cast<double>(modes.densities[other.row]);
      count += modes.densities[other.row] > 0 ? 1 : 0;
    }
    const double ratio = count > 0 ? static_cast<double>(modes.densities[row]) / (sum / count) : 0;
    is_core[row] = ratio >= threshold ? 1 : 0;
  }
  const std::vector<RowId> cores = RowsIn(is_core);
  if (cores.empty()) {
    modes.members = {all};
    std::ranges::fill(modes.owners, 0);
    return modes;
  }

  // The root of each set of joined cores is its lowest row.
  std::vector<RowId> parents = all;
  for (const RowId core : cores) {
    for (const Similar other : around(core)) {
      if (is_core[other.row] == 0) continue;
      const RowId a = RootOf(parents, core);
      const RowId b = RootOf(parents, other.row);
      parents[std::max(a, b)] = std::min(a, b);
    }
  }
  for (const RowId core : cores) {
    const RowId root = RootOf(parents, core);
    if (root == core) modes.members.emplace_back();
    const int32_t cluster =
        root == core ? static_cast<int32_t>(modes.members.size() - 1) : modes.owners[root];
    modes.owners[core] = cluster;
    modes.members[cluster].push_back(core);
    for (const Similar other : around(core)) {
      if (is_core[other.row] != 0) continue;
      modes.members[cluster].push_back(other.row);
      modes.owners[other.row] = std::max(modes.owners[other.row], cluster);
    }
  }
  for (std::vector<RowId>& rows : modes.members) SortDistinct(rows);
  return modes;
}

}  // namespace isoclass
