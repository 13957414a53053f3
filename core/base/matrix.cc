#include "core/base/matrix.h"

#include <algorithm>
#include <cmath>

#include "Eigen/Cholesky"
#include "Eigen/Core"
#include "Eigen/Eigenvalues"
#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/base/product_kernel.h"

namespace isoclass {
namespace {

// To Eigen, whose matrices are column-major, each Matrix is its own transpose.
using Transpose = Eigen::Map<Eigen::MatrixXd>;
using ConstTranspose = Eigen::Map<const Eigen::MatrixXd>;

Eigen::Index Signed(size_t size) { return static_cast<Eigen::Index>(size); }

ConstTranspose Of(const Matrix& matrix) {
  return {matrix.values().data(), Signed(matrix.columns()), Signed(matrix.rows())};
}

Transpose Into(Matrix& matrix) {
  return {matrix.values().data(), Signed(matrix.columns()), Signed(matrix.rows())};
}

}  // namespace

std::vector<double> Matrix::Centre() {
  // About the first row, so that a constant column becomes exactly 0.
  const std::vector<double> first((*this)[0].begin(), (*this)[0].end());
  std::vector<double> means(columns_);
  for (size_t row = 0; row < rows_; ++row) {
    AddScaled(-1, first, (*this)[row]);
    AddScaled(1 / static_cast<double>(rows_), (*this)[row], means);
  }
  for (size_t row = 0; row < rows_; ++row) AddScaled(-1, means, (*this)[row]);
  AddScaled(1, first, means);
  return means;
}

Matrix& Matrix::Scale(double factor) {
  for (double& value : values_) value *= factor;
  return *this;
}

Matrix Matrix::Transposed() const {
  Matrix transposed(columns_, rows_);
  Into(transposed) = Of(*this).transpose();
  return transposed;
}

std::vector<double> Matrix::Diagonal() const {
  std::vector<double> diagonal(rows_);
  for (size_t i = 0; i < rows_; ++i) diagonal[i] = (*this)[i][i];
  return diagonal;
}

double Dot(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

void AddScaled(double factor, std::span<const double> values, std::span<double> out) {
#pragma omp simd
  for (size_t i = 0; i < values.size(); ++i) out[i] += factor * values[i];
}

void AddCombination(std::span<const double> factors, const Matrix& rows, std::span<double> out) {
  AddProduct({factors.data(), 0, 1}, rows.values().data(), {1, rows.rows(), rows.columns()},
             out.data());
}

Matrix Product(const Matrix& a, const Matrix& b) {
  Matrix product(a.rows(), b.columns());
  ParallelBlocks(a.rows(), 128, [&](size_t begin, size_t end) {
    AddProduct({a[begin].data(), a.columns(), 1}, b.values().data(),
               {end - begin, b.rows(), b.columns()}, product[begin].data());
  });
  return product;
}

Matrix CrossProduct(const Matrix& a, const Matrix& b) {
  // Each part is as large as the result, so there are few.
  const size_t part_rows = std::max({size_t{1024}, a.columns(), DivideUp(a.rows(), 16)});
  std::vector<Matrix> parts(DivideUp(a.rows(), part_rows), Matrix(a.columns(), b.columns()));
  ParallelBlocks(a.rows(), part_rows, [&](size_t begin, size_t end) {
    ParallelBlocks(a.columns(), 128, [&](size_t first, size_t last) {
      AddProduct({&a[begin][first], 1, a.columns()}, b[begin].data(),
                 {last - first, end - begin, b.columns()}, parts[begin / part_rows][first].data());
    });
  });
  Matrix sum(a.columns(), b.columns());
  for (const Matrix& part : parts) AddScaled(1, part.values(), sum.values());
  return sum;
}

Spectrum Decompose(const Matrix& symmetric) {
  const size_t size = symmetric.rows();
  Spectrum spectrum{std::vector<double>(size), Matrix(size, size)};
  if (size == 0) return spectrum;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver{Eigen::MatrixXd(Of(symmetric))};
  Into(spectrum.axes) = solver.eigenvectors().rowwise().reverse();
  for (size_t i = 0; i < size; ++i) {
    spectrum.values[i] = std::max(solver.eigenvalues()[Signed(size - 1 - i)], 0.0);
  }
  return spectrum;
}

Spectrum PrincipalAxes(const Matrix& rows, double floor) {
  const bool wide = rows.rows() < rows.columns();
  const Matrix transposed = wide ? rows.Transposed() : Matrix();
  const Matrix& tall = wide ? transposed : rows;
  Spectrum spectrum = Decompose(CrossProduct(tall, tall));

  std::vector<size_t> kept;
  while (kept.size() < spectrum.values.size() &&
         spectrum.values[kept.size()] > floor * spectrum.values.front()) {
    kept.push_back(kept.size());
  }
  spectrum.values.resize(kept.size());
  spectrum.axes = spectrum.axes.Take(kept);
  if (wide) {
    // Those were the axes of the transpose; the rows carry them over.
    spectrum.axes = Product(spectrum.axes, rows);
    for (const size_t i : kept) {
      for (double& value : spectrum.axes[i]) value /= std::sqrt(spectrum.values[i]);
    }
  }
  for (double& value : spectrum.values) value /= static_cast<double>(rows.rows());
  return spectrum;
}

Matrix CholeskyFactor(const Matrix& covariance) {
  // On the correlations, so that the ridge is the same share of every variance.
  const Eigen::ArrayXd deviations = Of(covariance).diagonal().array().max(0).sqrt();
  const Eigen::VectorXd inverses = (deviations > 0).select(deviations.inverse(), 0);
  Eigen::MatrixXd correlation = inverses.asDiagonal() * Of(covariance) * inverses.asDiagonal();
  Eigen::LLT<Eigen::MatrixXd> solver;
  for (const double ridge : {0.0, 1e-12, 1e-9, 1e-6, 1e-3, 1.0}) {
    correlation.diagonal().setConstant(1 + ridge);
    if (solver.compute(correlation).info() == Eigen::Success) break;
  }
  Matrix factor(covariance.rows(), covariance.rows());
  Into(factor) = deviations.matrix().asDiagonal() * Eigen::MatrixXd(solver.matrixL());
  return factor;
}

Matrix InverseOfUpper(const Matrix& upper) {
  Matrix inverse(upper.rows(), upper.rows());
  Transpose solution = Into(inverse);
  solution.setIdentity();
  Of(upper).triangularView<Eigen::Lower>().solveInPlace(solution);
  return inverse;
}

}  // namespace isoclass
