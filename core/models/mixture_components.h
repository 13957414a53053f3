// The maximisation step of a Gaussian mixture: its components, given each row's share in each.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/models/gaussian.h"

namespace isoclass {

enum class Covariance : uint8_t {
  kTied,  // One full matrix for all components.
  kFull,
  kDiagonal,
  kTree,  // Each column depends on one other, along the Chow-Liu tree.
};

struct Components {
  std::vector<Gaussian> gaussians;
  // Each one's total responsibility.
  std::vector<double> masses;
  // For each of the rows from `first` on, its log-density in each component, short of a term that
  // is the same in all of them.
  std::function<Matrix(size_t first, size_t count)> log_densities;
  // The mean of that term over the rows.
  double shared_term = 0;
};

// `rows` must outlive it, and what it returns.
class ComponentFitter {
 public:
  // `ridge` is added to each variance, and is above 0.
  ComponentFitter(const Matrix& rows, Covariance covariance, double ridge);

  // `responsibilities` has a column for each component, and each of its rows sums to 1.
  Components Fit(const Matrix& responsibilities) const;

  // The same, by the textbook's way even where there is a faster one.
  Components FitByScatter(const Matrix& responsibilities) const;

 private:
  // Sets the means and the masses.
  Components Locate(const Matrix& responsibilities) const;

  std::optional<Components> FitTied(const Matrix& responsibilities) const;
  Components FitDiagonal(const Matrix& responsibilities) const;

  const Matrix& rows_;
  Covariance covariance_;
  double ridge_;
  // The mean outer product of the rows, if the covariance is tied.
  Matrix moments_;
};

}  // namespace isoclass
