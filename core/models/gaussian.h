// A multivariate normal distribution, to draw from.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/matrix.h"
#include "core/job/random.h"

namespace isoclass {

struct Gaussian {
  // Takes one random.Normal() for each row of `factor`, in order.
  void Draw(Random& random, std::span<double> out) const {
    std::vector<double> normals(factor.rows());
    for (double& normal : normals) normal = random.Normal();
    std::ranges::copy(mean, out.begin());
    AddCombination(normals, factor, out);
  }

  std::vector<double> mean;
  // Its transpose times itself is the covariance.
  Matrix factor;
};

}  // namespace isoclass
