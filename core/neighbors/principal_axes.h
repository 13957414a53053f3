// Principal component analysis of a small sample.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace isoclass {

struct PrincipalAxes {
  // Orthonormal, row-major: entry (j, a) is the weight of column j in axis a.
  std::vector<double> directions;
  // Along each axis, largest first.
  std::vector<double> variances;
};

// The principal axes of the row-major `sample`, if its columns are correlated enough for boxes
// along those axes to be clearly tighter. Otherwise the columns serve better, since gaps, spikes
// and long tails tend to lie along them.
std::optional<PrincipalAxes> PrincipalAxesIfNarrower(std::span<const double> sample,
                                                     size_t columns);

}  // namespace isoclass
