#include "core/pipeline/report.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace isoclass {

void Report::Add(Warning warning) {
  const auto listed = std::ranges::count(warnings, warning.code, &Warning::code);
  if (std::cmp_less(listed, kMaxWarningsPerCode)) {
    warnings.push_back(std::move(warning));
  } else {
    ++unlisted_warnings;
  }
}

size_t Total(std::span<const size_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), size_t{0});
}

std::vector<double> Priors(std::span<const size_t> counts) {
  const auto total = static_cast<double>(std::max<size_t>(1, Total(counts)));
  std::vector<double> priors;
  for (const size_t count : counts) priors.push_back(static_cast<double>(count) / total);
  return priors;
}

}  // namespace isoclass
