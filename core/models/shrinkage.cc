#include "core/models/shrinkage.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isoclass {
namespace {

// In the paper's terms, for centred rows z with index m: S = E[z z'], b = E[z m] and v = E[m^2].
struct SingleIndex {
  explicit SingleIndex(const Matrix& z) : loadings(z.columns()) {
    const auto count = static_cast<double>(z.rows());
    for (size_t t = 0; t < z.rows(); ++t) {
      const double m =
          std::accumulate(z[t].begin(), z[t].end(), 0.0) / static_cast<double>(z.columns());
      index.push_back(m);
      AddScaled(m / count, z[t], loadings);
      variance += m * m / count;
    }
  }

  std::vector<double> index;
  std::vector<double> loadings;
  double variance = 0;
};

// pi - rho: the variance of the entries of S, less their covariance with those of the target. The
// diagonals cancel, and each sum over pairs i != j factors by row.
double ExcessVariance(const Matrix& z, const Matrix& sample, const SingleIndex* model) {
  const auto count = static_cast<double>(z.rows());
  const size_t d = z.columns();
  double excess = 0;
  for (size_t t = 0; t < z.rows(); ++t) {
    double squares = 0;
    double fourths = 0;
    double loaded = 0;
    double loaded_cubes = 0;
    double loaded_squares = 0;
    for (size_t j = 0; j < d; ++j) {
      const double square = z[t][j] * z[t][j];
      const double term = model != nullptr ? model->loadings[j] * z[t][j] : 0;
      squares += square;
      fourths += square * square;
      loaded += term;
      loaded_cubes += term * square;
      loaded_squares += term * term;
    }
    excess += ((squares * squares) - fourths) / count;
    if (model == nullptr) continue;
    const double ratio = model->index[t] / model->variance;
    excess -= 2 * ratio * ((squares * loaded) - loaded_cubes) / count;
    excess += ratio * ratio * ((loaded * loaded) - loaded_squares) / count;
  }
  for (size_t i = 0; i < d; ++i) {
    for (size_t j = 0; j < d; ++j) {
      if (i == j) continue;
      const double target =
          model != nullptr ? model->loadings[i] * model->loadings[j] / model->variance : 0;
      excess += sample[i][j] * (target - sample[i][j]);
    }
  }
  return excess;
}

}  // namespace

ShrunkCovariance ShrinkCovariance(Matrix rows) {
  const size_t d = rows.columns();
  const auto count = static_cast<double>(rows.rows());
  ShrunkCovariance result{.mean = rows.Centre(), .covariance = Matrix(d, d)};
  // To a mean variance of 1, so that fourth powers stay in range.
  const double unit = Dot(rows.values(), rows.values()) / count / static_cast<double>(d);
  if (!std::isnormal(unit)) return result;
  rows.Scale(1 / std::sqrt(unit));
  Matrix sample = CrossProduct(rows, rows);
  sample.Scale(1 / count);

  // Series that were normalised to mean zero have no index, only rounding noise.
  const SingleIndex model(rows);
  const bool has_index = model.variance > 1e-12;
  Matrix towards(d, d);
  for (size_t i = 0; i < d; ++i) {
    for (size_t j = 0; j < d; ++j) {
      const double target = has_index ? model.loadings[i] * model.loadings[j] / model.variance : 0;
      towards[i][j] = i == j ? 0 : target - sample[i][j];
    }
  }
  const double misfit = Dot(towards.values(), towards.values());
  if (misfit > 1e-24 * static_cast<double>(d * d)) {
    const double excess = ExcessVariance(rows, sample, has_index ? &model : nullptr);
    result.intensity = std::clamp(excess / (count * misfit), 0.0, 1.0);
  }
  AddScaled(result.intensity, towards.values(), sample.values());
  result.covariance = std::move(sample.Scale(unit));
  return result;
}

}  // namespace isoclass
