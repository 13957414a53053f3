#include "core/job/random.h"

#include "absl/random/gaussian_distribution.h"

namespace isoclass {

double Random::Normal() { return absl::gaussian_distribution<double>()(*this); }

}  // namespace isoclass
