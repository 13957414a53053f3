#include "core/models/mixture_components.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/models/spanning_tree.h"

namespace isoclass {
namespace {

constexpr size_t kBlockRows = 1024;

// A covariance, as drawing and densities need it.
struct Shape {
  Matrix factor;
  // Turns a centred row into independent standard normals.
  Matrix whitener;
  double log_deviations = 0;
};

Shape FullShape(const Matrix& covariance) {
  Shape shape{.factor = CholeskyFactor(covariance)};
  shape.whitener = InverseOfUpper(shape.factor);
  for (const double deviation : shape.factor.Diagonal())
    shape.log_deviations += std::log(deviation);
  return shape;
}

// Keeps only the correlations along the tree that explains the most (Chow and Liu 1968).
Shape TreeShape(const Matrix& covariance) {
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
  Shape shape{.whitener = Matrix(d, d)};
  for (const size_t j : tree.order) {
    const size_t parent = tree.parents[j];
    const double r = parent == j ? 0 : correlation(j, parent);
    const double slope = r * deviation(j) / deviation(parent);
    const double rest = deviation(j) * std::sqrt(1 - (r * r));
    if (parent != j) AddScaled(slope, loadings[parent], loadings[j]);
    loadings[j][j] = rest;
    shape.whitener[parent][j] = -slope / rest;
    shape.whitener[j][j] = 1 / rest;
    shape.log_deviations += std::log(rest);
  }
  shape.factor = loadings.Transposed();
  return shape;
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

}  // namespace

ComponentFitter::ComponentFitter(const Matrix& rows, Covariance covariance, double ridge)
    : rows_(rows), covariance_(covariance), ridge_(ridge) {
  if (covariance != Covariance::kTied) return;
  moments_ = CrossProduct(rows, rows);
  moments_.Scale(1 / static_cast<double>(rows.rows()));
}

Components ComponentFitter::Fit(const Matrix& responsibilities) const {
  if (covariance_ == Covariance::kDiagonal) return FitDiagonal(responsibilities);
  if (covariance_ == Covariance::kTied) {
    if (std::optional<Components> tied = FitTied(responsibilities)) return *std::move(tied);
  }
  return FitByScatter(responsibilities);
}

Components ComponentFitter::Locate(const Matrix& responsibilities) const {
  const size_t d = rows_.columns();
  // The floor keeps a component that has lost all its rows from dividing by zero.
  Components fitted{.masses = std::vector(responsibilities.columns(), 1e-100),
                    .shared_term = -static_cast<double>(d) * std::log(2 * std::numbers::pi) / 2};
  for (size_t row = 0; row < rows_.rows(); ++row)
    AddScaled(1, responsibilities[row], fitted.masses);
  const Matrix sums = CrossProduct(responsibilities, rows_);
  for (size_t c = 0; c < sums.rows(); ++c) {
    fitted.gaussians.push_back({.mean = std::vector<double>(d)});
    AddScaled(1 / fitted.masses[c], sums[c], fitted.gaussians[c].mean);
  }
  return fitted;
}

Components ComponentFitter::FitByScatter(const Matrix& responsibilities) const {
  const size_t d = rows_.columns();
  Components fitted = Locate(responsibilities);
  std::vector<std::vector<double>> means;
  std::vector<Matrix> covariances;
  Matrix tied(d, d);
  for (size_t c = 0; c < fitted.masses.size(); ++c) {
    means.push_back(fitted.gaussians[c].mean);
    covariances.push_back(Scatter(rows_, responsibilities, c, means[c]));
    AddScaled(1 / static_cast<double>(rows_.rows()), covariances[c].values(), tied.values());
    covariances[c].Scale(1 / fitted.masses[c]);
  }
  std::vector<Shape> shapes(means.size());
  ParallelEach(shapes.size(), [&](size_t c) {
    Matrix& covariance = covariances[c];
    if (covariance_ == Covariance::kTied) covariance = tied;
    for (size_t j = 0; j < d; ++j) {
      const double variance = covariance[j][j] + ridge_;
      if (covariance_ == Covariance::kDiagonal) std::ranges::fill(covariance[j], 0);
      covariance[j][j] = variance;
    }
    shapes[c] = covariance_ == Covariance::kTree ? TreeShape(covariance) : FullShape(covariance);
    fitted.gaussians[c].factor = std::move(shapes[c].factor);
  });
  fitted.log_densities = [&rows = rows_, means = std::move(means), shapes = std::move(shapes)](
                             size_t first, size_t count) {
    Matrix logs(count, shapes.size());
    for (size_t c = 0; c < shapes.size(); ++c) {
      const Matrix white =
          Product(CentredBlock(rows, first, first + count, means[c]), shapes[c].whitener);
      for (size_t i = 0; i < count; ++i) {
        logs[i][c] = -shapes[c].log_deviations - (Dot(white[i], white[i]) / 2);
      }
    }
    return logs;
  };
  return fitted;
}

// The covariance is the rows' moments less those of the means, and a row's log-densities differ by
// a linear term, so a row costs d and not d squared. Nothing if that subtraction loses too much.
std::optional<Components> ComponentFitter::FitTied(const Matrix& responsibilities) const {
  constexpr double kLeastRemainder = 1e-8;
  const size_t d = rows_.columns();
  Components fitted = Locate(responsibilities);
  const auto share = [&](size_t c) { return fitted.masses[c] / static_cast<double>(rows_.rows()); };
  Matrix means(fitted.masses.size(), d);
  Matrix covariance = moments_;
  for (size_t c = 0; c < means.rows(); ++c) {
    std::ranges::copy(fitted.gaussians[c].mean, means[c].begin());
    for (size_t j = 0; j < d; ++j) AddScaled(-share(c) * means[c][j], means[c], covariance[j]);
  }
  for (size_t j = 0; j < d; ++j) {
    covariance[j][j] += ridge_;
    if (covariance[j][j] < kLeastRemainder * moments_[j][j]) return std::nullopt;
  }
  const Shape shape = FullShape(covariance);
  const Matrix white = Product(means, shape.whitener);
  // The whitened rows' mean square is the trace of the moments, whitened likewise.
  double mean_square =
      static_cast<double>(d) - (ridge_ * Dot(shape.whitener.values(), shape.whitener.values()));
  std::vector<double> offsets;
  for (size_t c = 0; c < means.rows(); ++c) {
    fitted.gaussians[c].factor = shape.factor;
    offsets.push_back(Dot(white[c], white[c]) / 2);
    mean_square += 2 * share(c) * offsets[c];
  }
  fitted.shared_term -= shape.log_deviations + (mean_square / 2);
  fitted.log_densities = [&rows = rows_, slopes = Product(white, shape.whitener.Transposed()),
                          offsets = std::move(offsets)](size_t first, size_t count) {
    Matrix logs(count, offsets.size());
    for (size_t i = 0; i < count; ++i) {
      for (size_t c = 0; c < offsets.size(); ++c) {
        logs[i][c] = Dot(rows[first + i], slopes[c]) - offsets[c];
      }
    }
    return logs;
  };
  return fitted;
}

Components ComponentFitter::FitDiagonal(const Matrix& responsibilities) const {
  const size_t d = rows_.columns();
  Components fitted = Locate(responsibilities);
  Matrix means(fitted.masses.size(), d);
  Matrix precisions(means.rows(), d);
  std::vector<double> log_deviations(means.rows());
  ParallelEach(means.rows(), [&](size_t c) {
    Gaussian& gaussian = fitted.gaussians[c];
    std::vector<double> squares(d);
    for (size_t row = 0; row < rows_.rows(); ++row) {
      for (size_t j = 0; j < d; ++j) {
        const double difference = rows_[row][j] - gaussian.mean[j];
        squares[j] += responsibilities[row][c] * difference * difference;
      }
    }
    gaussian.factor = Matrix(d, d);
    for (size_t j = 0; j < d; ++j) {
      const double variance = (squares[j] / fitted.masses[c]) + ridge_;
      means[c][j] = gaussian.mean[j];
      precisions[c][j] = 1 / variance;
      gaussian.factor[j][j] = std::sqrt(variance);
      log_deviations[c] += std::log(variance) / 2;
    }
  });
  fitted.log_densities = [&rows = rows_, means = std::move(means),
                          precisions = std::move(precisions),
                          log_deviations](size_t first, size_t count) {
    Matrix logs(count, means.rows());
    for (size_t c = 0; c < means.rows(); ++c) {
      Matrix squares = CentredBlock(rows, first, first + count, means[c]);
      for (double& value : squares.values()) value *= value;
      for (size_t i = 0; i < count; ++i) {
        logs[i][c] = -log_deviations[c] - (Dot(squares[i], precisions[c]) / 2);
      }
    }
    return logs;
  };
  return fitted;
}

}  // namespace isoclass
