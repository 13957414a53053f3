// A covariance for few rows of many columns: the sample's, shrunk towards that of the single-index
// model, in which columns are related only through the mean of their row (Ledoit and Wolf 2003).
#pragma once

#include <vector>

#include "core/base/matrix.h"

namespace isoclass {

struct ShrunkCovariance {
  std::vector<double> mean;
  // Its diagonal is the sample's, with the number of rows as divisor.
  Matrix covariance;
  // The weight of the single-index model, from 0 to 1.
  double intensity = 0;
};

ShrunkCovariance ShrinkCovariance(Matrix rows);

}  // namespace isoclass
