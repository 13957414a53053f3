// Logistic regression with scikit-learn's default penalty: half the squared length of the
// coefficients, with none on the intercept.
#pragma once

#include <span>
#include <vector>

#include "core/models/design.h"

namespace isoclass {

// Each of Newton's steps factorises a square matrix of the columns.
inline constexpr size_t kMaxLogisticColumns = 1024;

// A coefficient for each column, and then the intercept. The examples must have both targets. The
// result does not depend on the number of threads.
std::vector<double> FitLogistic(const Examples& examples);

// The chance that each of `queries` is positive.
std::vector<double> LogisticChances(std::span<const double> coefficients, const Design& queries);

}  // namespace isoclass
