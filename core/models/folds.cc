#include "core/models/folds.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/base/matrix.h"

namespace isoclass {

std::vector<int32_t> StratifiedFolds(std::span<const ClassId> labels, size_t folds, Random random) {
  std::vector<RowId> shuffled = AllRows(labels.size());
  random.Shuffle(std::span(shuffled));
  std::vector<ClassId> shuffled_labels;
  for (const RowId row : shuffled) shuffled_labels.push_back(labels[row]);
  // Deals the rows out, class after class.
  const std::vector<RowId> order = RowsByCode(shuffled_labels, std::ranges::max(labels) + 1).All();
  std::vector<int32_t> fold_of(labels.size());
  for (size_t i = 0; i < order.size(); ++i)
    fold_of[shuffled[order[i]]] = static_cast<int32_t>(i % folds);
  return fold_of;
}

std::vector<int32_t> GroupFolds(const std::vector<int32_t>& groups, size_t group_count,
                                std::span<const ClassId> labels, size_t folds, Random random) {
  std::vector<double> row_shares(std::ranges::max(labels) + 1);
  for (const ClassId label : labels) ++row_shares[label];
  for (double& share : row_shares) share = 1 / share;
  std::vector<double> bulk(group_count);
  for (size_t row = 0; row < labels.size(); ++row) bulk[groups[row]] += row_shares[labels[row]];
  std::vector<RowId> order = AllRows(group_count);
  random.Shuffle(std::span(order));
  std::ranges::stable_sort(order, std::greater(), [&](RowId group) { return bulk[group]; });

  // The bulkiest group first, each to the fold that has the least so far of the classes it brings.
  const RowsByCode members(groups, group_count);
  const std::vector<int32_t> all_folds = AllRows(folds);
  Matrix shares(folds, row_shares.size());
  std::vector<size_t> sizes(folds);
  std::vector<int32_t> fold_of(labels.size());
  for (const RowId group : order) {
    const int32_t fold = std::ranges::min(all_folds, {}, [&](int32_t other) {
      double overlap = 0;
      for (const RowId row : members[group]) {
        overlap += shares[other][labels[row]] * row_shares[labels[row]];
      }
      return std::pair(overlap, sizes[other]);
    });
    for (const RowId row : members[group]) {
      fold_of[row] = fold;
      shares[fold][labels[row]] += row_shares[labels[row]];
    }
    sizes[fold] += members[group].size();
  }
  return fold_of;
}

std::vector<int32_t> Periods(std::span<const int32_t> times, size_t time_count, size_t periods) {
  std::vector<size_t> sizes(time_count);
  for (const int32_t time : times) ++sizes[time];
  std::vector<int32_t> period_of(time_count);
  size_t period = 0;
  size_t earlier = sizes.front();
  for (size_t time = 1; time < time_count; earlier += sizes[time++]) {
    const bool is_full = (earlier + (sizes[time] / 2)) * periods >= (period + 1) * times.size();
    const size_t periods_left = periods - 1 - period;
    if (periods_left > 0 && (is_full || time_count - time == periods_left)) ++period;
    period_of[time] = static_cast<int32_t>(period);
  }
  return Pick(period_of, times);
}

}  // namespace isoclass
