#include "core/models/mixture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/base/status.h"

namespace isoclass {
namespace {

// Updates the responsibilities, and returns the mean log-likelihood.
double Expect(const Components& components, Matrix& responsibilities) {
  constexpr size_t kBlockRows = 512;
  const auto count = static_cast<double>(responsibilities.rows());
  std::vector<double> log_priors;
  for (const double mass : components.masses) log_priors.push_back(std::log(mass / count));
  std::vector<double> sums(DivideUp(responsibilities.rows(), kBlockRows));
  ParallelBlocks(responsibilities.rows(), kBlockRows, [&](size_t begin, size_t end) {
    const Matrix logs = components.log_densities(begin, end - begin);
    double sum = 0;
    for (size_t row = begin; row < end; ++row) {
      const std::span<double> shares = responsibilities[row];
      std::ranges::transform(logs[row - begin], log_priors, shares.begin(), std::plus());
      const double greatest = std::ranges::max(shares);
      double total = 0;
      for (double& share : shares)
        total += share = share - greatest > -200 ? std::exp(share - greatest) : 0;
      for (double& share : shares) share /= total;
      sum += greatest + std::log(total);
    }
    sums[begin / kBlockRows] = sum;
  });
  return (std::accumulate(sums.begin(), sums.end(), 0.0) / count) + components.shared_term;
}

}  // namespace

absl::StatusOr<Mixture> FitMixture(const Matrix& rows, std::span<const int32_t> start,
                                   const MixtureOptions& options, const Monitor& monitor) {
  Matrix responsibilities(rows.rows(), std::ranges::max(start) + 1);
  for (size_t row = 0; row < start.size(); ++row) responsibilities[row][start[row]] = 1;
  Mixture mixture;
  std::vector<double>& history = mixture.log_likelihoods;
  const ComponentFitter fitter(rows, options.covariance, options.ridge);
  Components components;
  do {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    components = {};  // Or two steps' matrices would be in memory at once.
    components = fitter.Fit(responsibilities);
    history.push_back(Expect(components, responsibilities));
    if (!std::isfinite(history.back())) {
      return Invalid("the mixture's likelihood overflows; bring the features to like sizes");
    }
  } while (
      history.size() < options.max_steps &&
      (history.size() == 1 || history.back() - history[history.size() - 2] >= options.tolerance));

  mixture.components = std::move(components.gaussians);
  mixture.masses = std::move(components.masses);
  for (size_t row = 0; row < rows.rows(); ++row) {
    const std::span<const double> shares = responsibilities[row];
    mixture.likeliest.push_back(
        static_cast<int32_t>(std::ranges::max_element(shares) - shares.begin()));
  }
  return mixture;
}

}  // namespace isoclass
