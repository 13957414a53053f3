#include "core/models/mixture.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/spanning_tree.h"

namespace isoclass {
namespace {

constexpr size_t kBlockRows = 1024;

// A Gaussian with what its density needs.
struct Density {
  Gaussian gaussian;
  // Turns a centred row into independent standard normals.
  Matrix whitener;
  double log_deviations = 0;
};

void SetCovariance(const Matrix& covariance, Density& density) {
  density.gaussian.factor = CholeskyFactor(covariance);
  density.whitener = InverseOfUpper(density.gaussian.factor);
  for (const double deviation : density.gaussian.factor.Diagonal())
    density.log_deviations += std::log(deviation);
}

// Keeps only the correlations along the tree that explains the most (Chow and Liu 1968).
void SetTreeCovariance(const Matrix& covariance, Density& density) {
  constexpr double kMaxCorrelation = 1 - 1e-9;
  const size_t d = covariance.rows();
  const auto deviation = [&](size_t j) { return std::sqrt(covariance[j][j]); };
  const auto correlation = [&](size_t i, size_t j) {
    return std::clamp(covariance[i][j] / deviation(i) / deviation(j), -kMaxCorrelation,
                      kMaxCorrelation);
  };
  // Mutual information grows with the size of the correlation.
  Matrix strengths(d, d);
  for (size_t i = 0; i < d; ++i) {
    for (size_t j = 0; j < d; ++j) strengths[i][j] = std::abs(correlation(i, j));
  }
  const SpanningTree tree = MaximumSpanningTree(strengths);
  Matrix loadings(d, d);
  density.whitener = Matrix(d, d);
  for (const size_t j : tree.order) {
    const size_t parent = tree.parents[j];
    const double r = parent == j ? 0 : correlation(j, parent);
    const double slope = r * deviation(j) / deviation(parent);
    const double rest = deviation(j) * std::sqrt(1 - (r * r));
    if (parent != j) AddScaled(slope, loadings[parent], loadings[j]);
    loadings[j][j] = rest;
    density.whitener[parent][j] = -slope / rest;
    density.whitener[j][j] = 1 / rest;
    density.log_deviations += std::log(rest);
  }
  density.gaussian.factor = loadings.Transposed();
}

// Rows [begin, end) less `mean`.
Matrix CentredBlock(const Matrix& rows, size_t begin, size_t end, std::span<const double> mean) {
  Matrix block(end - begin, rows.columns());
  for (size_t i = 0; i < block.rows(); ++i) {
    for (size_t j = 0; j < mean.size(); ++j) block[i][j] = rows[begin + i][j] - mean[j];
  }
  return block;
}

// The sum of the outer products of the centred rows, weighted by one component's responsibilities.
Matrix Scatter(const Matrix& rows, const Matrix& responsibilities, size_t component,
               std::span<const double> mean) {
  const size_t part_rows = std::max({kBlockRows, rows.columns(), DivideUp(rows.rows(), 16)});
  std::vector<Matrix> parts(DivideUp(rows.rows(), part_rows), Matrix(mean.size(), mean.size()));
  ParallelBlocks(rows.rows(), part_rows, [&](size_t first, size_t last) {
    for (size_t begin = first; begin < last; begin += kBlockRows) {
      Matrix block = CentredBlock(rows, begin, std::min(last, begin + kBlockRows), mean);
      for (size_t i = 0; i < block.rows(); ++i) {
        const double weight = std::sqrt(responsibilities[begin + i][component]);
        for (double& value : block[i]) value *= weight;
      }
      AddScaled(1, CrossProduct(block, block).values(), parts[first / part_rows].values());
    }
  });
  for (size_t i = 1; i < parts.size(); ++i) AddScaled(1, parts[i].values(), parts[0].values());
  return std::move(parts[0]);
}

std::vector<Density> Maximise(const Matrix& rows, const Matrix& responsibilities,
                              const MixtureOptions& options, std::vector<double>& masses) {
  const size_t d = rows.columns();
  // The floor keeps a component that has lost all its rows from dividing by zero.
  masses.assign(responsibilities.columns(), 1e-100);
  for (size_t row = 0; row < rows.rows(); ++row) AddScaled(1, responsibilities[row], masses);
  const Matrix sums = CrossProduct(responsibilities, rows);

  std::vector<Density> densities(masses.size());
  std::vector<Matrix> covariances;
  Matrix tied(d, d);
  for (size_t c = 0; c < masses.size(); ++c) {
    std::vector<double>& mean = densities[c].gaussian.mean;
    mean.resize(d);
    AddScaled(1 / masses[c], sums[c], mean);
    covariances.push_back(Scatter(rows, responsibilities, c, mean));
    AddScaled(1 / static_cast<double>(rows.rows()), covariances[c].values(), tied.values());
    covariances[c].Scale(1 / masses[c]);
  }
  ParallelEach(masses.size(), [&](size_t c) {
    Matrix& covariance = covariances[c];
    if (options.covariance == Covariance::kTied) covariance = tied;
    for (size_t j = 0; j < d; ++j) {
      const double variance = covariance[j][j] + options.ridge;
      if (options.covariance == Covariance::kDiagonal) std::ranges::fill(covariance[j], 0);
      covariance[j][j] = variance;
    }
    (options.covariance == Covariance::kTree ? SetTreeCovariance : SetCovariance)(covariance,
                                                                                  densities[c]);
  });
  return densities;
}

// Updates the responsibilities, and returns the mean log-likelihood.
double Expect(const Matrix& rows, std::span<const Density> densities,
              std::span<const double> masses, Matrix& responsibilities) {
  const auto count = static_cast<double>(rows.rows());
  const double log_normaliser =
      static_cast<double>(rows.columns()) * std::log(2 * std::numbers::pi) / 2;
  std::vector<double> sums(DivideUp(rows.rows(), kBlockRows));
  ParallelBlocks(rows.rows(), kBlockRows, [&](size_t begin, size_t end) {
    for (size_t c = 0; c < densities.size(); ++c) {
      const Density& density = densities[c];
      const Matrix white =
          Product(CentredBlock(rows, begin, end, density.gaussian.mean), density.whitener);
      const double log_peak = std::log(masses[c] / count) - density.log_deviations - log_normaliser;
      for (size_t i = 0; i < white.rows(); ++i) {
        responsibilities[begin + i][c] = log_peak - (Dot(white[i], white[i]) / 2);
      }
    }
    for (size_t row = begin; row < end; ++row) {
      const std::span<double> shares = responsibilities[row];
      const double greatest = std::ranges::max(shares);
      double total = 0;
      for (double& share : shares)
        total += share = share - greatest > -200 ? std::exp(share - greatest) : 0;
      for (double& share : shares) share /= total;
      sums[begin / kBlockRows] += greatest + std::log(total);
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / count;
}

}  // namespace

absl::StatusOr<Mixture> FitMixture(const Matrix& rows, std::span<const int32_t> start,
                                   const MixtureOptions& options, const Monitor& monitor) {
  Matrix responsibilities(rows.rows(), std::ranges::max(start) + 1);
  for (size_t row = 0; row < start.size(); ++row) responsibilities[row][start[row]] = 1;
  Mixture mixture;
  std::vector<double>& history = mixture.log_likelihoods;
  std::vector<Density> densities;
  do {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    densities = Maximise(rows, responsibilities, options, mixture.masses);
    history.push_back(Expect(rows, densities, mixture.masses, responsibilities));
    if (!std::isfinite(history.back())) {
      return Invalid("the mixture's likelihood overflows; bring the features to like sizes");
    }
  } while (
      history.size() < options.max_steps &&
      (history.size() == 1 || history.back() - history[history.size() - 2] >= options.tolerance));

  for (Density& density : densities) mixture.components.push_back(std::move(density.gaussian));
  for (size_t row = 0; row < rows.rows(); ++row) {
    const std::span<const double> shares = responsibilities[row];
    mixture.likeliest.push_back(
        static_cast<int32_t>(std::ranges::max_element(shares) - shares.begin()));
  }
  return mixture;
}

}  // namespace isoclass
