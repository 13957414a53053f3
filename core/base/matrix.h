// Dense linear algebra. No header includes Eigen, which is slow to compile. Results do not
// depend on the number of threads.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace isoclass {

// Row-major, and zero at first.
class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  std::span<double> operator[](size_t row) { return values().subspan(row * columns_, columns_); }
  std::span<const double> operator[](size_t row) const {
    return values().subspan(row * columns_, columns_);
  }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  template <typename Rows>
  Matrix Take(const Rows& chosen) const {
    Matrix taken(chosen.size(), columns_);
    double* out = taken.values_.data();
    for (const auto row : chosen) {
      for (const double value : (*this)[row]) *out++ = value;
    }
    return taken;
  }

  // Subtracts each column's mean, and returns the means.
  std::vector<double> Centre();
  Matrix& Scale(double factor);
  Matrix Transposed() const;
  std::vector<double> Diagonal() const;

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<double> values_;
};

// Models that hold a square matrix of the columns refuse more than this many.
inline constexpr size_t kMaxModelColumns = 4096;

double Dot(std::span<const double> a, std::span<const double> b);

// out += factor * values.
void AddScaled(double factor, std::span<const double> values, std::span<double> out);

// out += the sum over i of factors[i] * rows[i].
void AddCombination(std::span<const double> factors, const Matrix& rows, std::span<double> out);

Matrix Product(const Matrix& a, const Matrix& b);

// The transpose of `a`, times `b`.
Matrix CrossProduct(const Matrix& a, const Matrix& b);

struct Spectrum {
  // Largest first, and none below 0.
  std::vector<double> values;
  // Orthonormal: a row for each value.
  Matrix axes;
};

// The eigenvalues and eigenvectors of a finite, positive semi-definite matrix.
Spectrum Decompose(const Matrix& symmetric);

// The axes of the centred `rows` whose variance is above `floor` times the largest, with those
// variances. Its cost is cubic in the lesser of the rows and the columns.
Spectrum PrincipalAxes(const Matrix& rows, double floor);

// An upper triangular U whose U'U is the positive semi-definite `covariance`. A singular one first
// has a trace of each variance added to itself; a variance of 0 gives a row and column of zeros.
Matrix CholeskyFactor(const Matrix& covariance);

// Requires a diagonal without zeros.
Matrix InverseOfUpper(const Matrix& upper);

}  // namespace isoclass
