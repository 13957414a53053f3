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

}  // namespace isoclass
