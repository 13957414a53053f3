#include "core/models/folds.h"

#include <algorithm>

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

}  // namespace isoclass
