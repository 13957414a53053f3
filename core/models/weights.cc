#include "core/models/weights.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

absl::StatusOr<std::vector<double>> FactorsOf(const PriorShift& shift) {
  if (shift.actual.size() < 2 || shift.actual.size() != shift.trained.size()) {
    return Invalid("both lists of priors need the same two or more classes, but they have ",
                   shift.actual.size(), " and ", shift.trained.size());
  }
  std::vector<double> factors;
  for (size_t c = 0; c < shift.actual.size(); ++c) {
    factors.push_back(shift.actual[c] / shift.trained[c]);
    if (shift.actual[c] >= 0 && shift.trained[c] > 0 && std::isfinite(factors.back())) continue;
    return Invalid("class ", c, " has a prior of ", ShortestText(shift.actual[c]), ", and of ",
                   ShortestText(shift.trained[c]),
                   " in training; the first must be at least 0, and the second above 0");
  }
  return factors;
}

absl::Status CorrectRow(std::span<const double> factors, std::span<double> chances) {
  double sum = 0;
  for (size_t c = 0; c < chances.size(); ++c) {
    if (std::isnan(chances[c]) || chances[c] < 0 || chances[c] > 1) {
      return Invalid("a probability must be from 0 to 1, not ", ShortestText(chances[c]));
    }
    sum += chances[c] *= factors[c];
  }
  if (sum == 0) return Invalid("no class that can occur has a probability above 0");
  for (double& chance : chances) chance /= sum;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Weights> WeightsOf(std::span<const size_t> sizes) {
  if (sizes.size() < 2) return Invalid("weights need at least two classes, not ", sizes.size());
  const auto [least, most] = std::ranges::minmax(sizes);
  if (least == 0) return Invalid("a class without rows can have no weight");
  const std::vector<double> counts(sizes.begin(), sizes.end());
  const double rows = std::accumulate(counts.begin(), counts.end(), 0.0);
  Weights weights;
  for (const double count : counts) {
    weights.classes.push_back(rows / (static_cast<double>(counts.size()) * count));
  }
  if (sizes.size() == 2) {
    weights.scale_pos_weight = static_cast<double>(most) / static_cast<double>(least);
  }
  return weights;
}

absl::Status CorrectPriors(const PriorShift& shift, size_t width, std::span<double> chances,
                           size_t first_row) {
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<double> factors, FactorsOf(shift));
  const bool only_positive = width == 1 && factors.size() == 2;
  if (width != factors.size() && !only_positive) {
    return Invalid("there are ", factors.size(), " classes, but ", width,
                   " probabilities in a row");
  }
  const size_t positive = shift.positive.value_or(shift.actual[0] < shift.actual[1] ? 0 : 1);
  if (positive >= factors.size()) return Invalid("there is no class ", positive);
  if (chances.size() % width != 0) {
    return Invalid(chances.size(), " probabilities are not whole rows of ", width, " classes");
  }
  if (only_positive && positive == 1) std::swap(factors[0], factors[1]);
  for (size_t row = 0; row < chances.size() / width; ++row) {
    const std::span<double> given = chances.subspan(row * width, width);
    std::array<double, 2> both = {given[0], 1 - given[0]};
    const absl::Status status = CorrectRow(factors, only_positive ? both : given);
    if (!status.ok()) return WithPlace(status, absl::StrCat("row ", first_row + row));
    if (only_positive) given[0] = both[0];
  }
  return absl::OkStatus();
}

}  // namespace isoclass
