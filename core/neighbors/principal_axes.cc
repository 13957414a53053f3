#include "core/neighbors/principal_axes.h"

#include <cmath>

#include "Eigen/Core"
#include "Eigen/Eigenvalues"

namespace isoclass {
namespace {

using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// The logarithm of the volume of a box with these variances, widened on every side by about the
// distance between neighbours. A search's cost follows it.
double LogVolume(const Eigen::VectorXd& variances) {
  const double widening = variances.mean() / 4;
  return (variances.array() + widening).log().mean() / 2;
}

}  // namespace

std::optional<PrincipalAxes> PrincipalAxesIfNarrower(std::span<const double> sample,
                                                     size_t columns) {
  const auto d = static_cast<Eigen::Index>(columns);
  const auto n = static_cast<Eigen::Index>(sample.size() / columns);
  const Eigen::Map<const RowMajorMatrix> rows(sample.data(), n, d);
  const Eigen::MatrixXd centred = rows.rowwise() - rows.colwise().mean();
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(d, d);
  covariance.selfadjointView<Eigen::Lower>().rankUpdate(centred.transpose(),
                                                        1 / static_cast<double>(n));
  if (!std::isnormal(covariance.trace())) return std::nullopt;

  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
  if (solver.info() != Eigen::Success) return std::nullopt;
  const Eigen::VectorXd variances = solver.eigenvalues().reverse().cwiseMax(0);
  constexpr double kLeastGainPerSide = 0.02;
  if (LogVolume(covariance.diagonal()) - LogVolume(variances) < kLeastGainPerSide) {
    return std::nullopt;
  }
  const RowMajorMatrix directions = solver.eigenvectors().rowwise().reverse();
  return PrincipalAxes{.directions = {directions.data(), directions.data() + directions.size()},
                       .variances = {variances.begin(), variances.end()}};
}

}  // namespace isoclass
