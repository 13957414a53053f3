// Splits rows for cross-validation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/job/random.h"
#include "core/table/dataset.h"

namespace isoclass {

// Each row's fold. Folds differ in size by at most one row, overall and within every class.
std::vector<int32_t> StratifiedFolds(std::span<const ClassId> labels, size_t folds, Random random);

// Each row's fold, with the rows of a group together and each class as evenly spread as that
// allows. `groups` has a code below `group_count` for each row.
std::vector<int32_t> GroupFolds(const std::vector<int32_t>& groups, size_t group_count,
                                std::span<const ClassId> labels, size_t folds, Random random);

// Cuts the rows into `periods` runs of `times`, none empty and all about as long. Equal times stay
// together. Every code below `time_count`, which is at least `periods`, must occur.
std::vector<int32_t> Periods(std::span<const int32_t> times, size_t time_count, size_t periods);

}  // namespace isoclass
