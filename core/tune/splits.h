// Which rows train a model, and which then judge it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/warning.h"
#include "core/tune/problem.h"

namespace isoclass {

struct Split {
  // Both in ascending order, and both with every class.
  std::vector<RowId> train;
  std::vector<RowId> test;
};

struct Validation {
  // At least two, one repeat after another.
  std::vector<Split> splits;
  // Each row's fold in the first repeat, below `folds`.
  std::vector<int32_t> fold_of;
  size_t folds = 0;
  // For people.
  std::string description;
  std::vector<Warning> warnings;
};

// Stratified, or by the `group` column if there is one: keeping its groups whole, or in its order.
absl::StatusOr<Validation> ValidationFor(const Problem& problem, const Column* group);

// An upper bound on what that holds.
double ValidationBytes(const Problem& problem);

}  // namespace isoclass
