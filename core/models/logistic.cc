#include "core/models/logistic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "Eigen/Cholesky"
#include "Eigen/Core"
#include "core/base/parallel.h"
#include "core/models/block_kernels.h"

namespace isoclass {
namespace {

using Eigen::Index;

// Sums are in single precision within a block of rows, and in double across blocks.
using BlockValues = Eigen::Array<float, kBlockRows, 1>;

Index Signed(size_t size) { return static_cast<Index>(size); }

// A loss near some coefficients, to the second order.
struct Quadratic {
  explicit Quadratic(Index size)
      : gradient(Eigen::VectorXd::Zero(size)), hessian(Eigen::MatrixXd::Zero(size, size)) {}

  double value = 0;
  Eigen::VectorXd gradient;
  // Only its upper triangle is kept.
  Eigen::MatrixXd hessian;
};

// Zeros make up a last, short block, and their weight of 0 leaves them out of every sum.
void LoadPadded(const float* values, size_t count, float* out) {
  Eigen::Map<BlockValues> padded(out);
  if (count < kBlockRows) padded.setZero();
  padded.head(Signed(count)) = Eigen::Map<const Eigen::ArrayXf>(values, Signed(count));
}

void AddRows(const Examples& examples, const Eigen::VectorXf& at, size_t begin, size_t end,
             Quadratic& sum) {
  const size_t width = examples.design.columns();
  // The intercept's column of ones follows the design's.
  using Block = Eigen::Matrix<float, kBlockRows, Eigen::Dynamic>;
  Block block = Block::Ones(kBlockRows, Signed(RoundUp(width + 1, kColumnsAtOnce)));
  BlockValues targets;
  BlockValues weights;
  for (size_t first = begin; first < end; first += kBlockRows) {
    const size_t count = std::min(kBlockRows, end - first);
    for (size_t j = 0; j < width; ++j) {
      LoadPadded(examples.design.column(j) + first, count, block.col(Signed(j)).data());
    }
    LoadPadded(&examples.targets[first], count, targets.data());
    LoadPadded(&examples.weights[first], count, weights.data());

    BlockValues logits;
    CombineColumns(block.data(), {at.data(), width + 1}, logits.data());
    // The floor keeps the products clear of subnormal numbers, which are slow.
    const BlockValues odds = (-logits.abs()).max(-30.0F).exp();
    const BlockValues likelier = (1 + odds).inverse();
    const BlockValues rarer = odds * likelier;
    const BlockValues chances = (logits >= 0).select(likelier, rarer);
    const BlockValues errors = weights * (chances - targets);
    const BlockValues curvatures = weights * likelier * rarer;
    sum.value += (weights * (logits.max(0.0F) - targets * logits - likelier.log())).sum();
    AddColumnDots(block.data(), errors.data(), {sum.gradient.data(), width + 1});
    for (Index j = 0; j < at.size(); ++j) {
      const BlockValues scaled = curvatures * block.col(j).array();
      AddColumnDots(block.data(), scaled.data(),
                    {sum.hessian.col(j).data(), static_cast<size_t>(j) + 1});
    }
  }
}

Quadratic LossNear(const Examples& examples, const Eigen::VectorXd& at) {
  const Eigen::VectorXf rounded = at.cast<float>();
  const size_t rows = examples.design.rows();
  // A task takes some milliseconds, and only a few of their sums are held at once.
  constexpr size_t kTasksAtOnce = 8;
  const size_t task_rows =
      kBlockRows * std::clamp<size_t>((1 << 19) / at.size() / at.size(), 1, 64);
  Quadratic loss(at.size());
  for (size_t first = 0; first < rows; first += kTasksAtOnce * task_rows) {
    const size_t count = std::min(kTasksAtOnce * task_rows, rows - first);
    std::vector<Quadratic> parts(DivideUp(count, task_rows), Quadratic(at.size()));
    ParallelBlocks(count, task_rows, [&](size_t begin, size_t end) {
      AddRows(examples, rounded, first + begin, first + end, parts[begin / task_rows]);
    });
    for (const Quadratic& part : parts) {
      loss.value += part.value;
      loss.gradient += part.gradient;
      loss.hessian += part.hessian;
    }
  }
  const Index width = at.size() - 1;
  loss.value += at.head(width).squaredNorm() / 2;
  loss.gradient.head(width) += at.head(width);
  loss.hessian.diagonal().head(width).array() += 1;
  return loss;
}

// Newton's method, halving any step that raises the loss. It stops after a step that promised to
// lower it by under half of `tolerance` times itself; the next would gain about the square of that.
Eigen::VectorXd Minimise(const Examples& examples, Eigen::VectorXd at, double tolerance) {
  constexpr int kMaxPasses = 200;
  constexpr double kRounding = 1e-6;
  double lowest = std::numeric_limits<double>::infinity();
  Eigen::VectorXd step = Eigen::VectorXd::Zero(at.size());
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const Quadratic loss = LossNear(examples, at - step);
    if (!std::isfinite(loss.value) || loss.value > lowest * (1 + kRounding)) {
      step /= 2;
      continue;
    }
    at -= step;
    lowest = loss.value;
    step = loss.hessian.selfadjointView<Eigen::Upper>().ldlt().solve(loss.gradient);
    if (std::abs(step.dot(loss.gradient)) < tolerance * loss.value) return at - step;
  }
  return at;
}

// Evenly spaced rows of each target, weighted to stand for them all. A rare target stays whole.
Examples Thinned(const Examples& examples) {
  constexpr size_t kMostThinning = 8;
  const size_t enough = 128 + (8 * examples.design.columns());
  const auto positives = static_cast<size_t>(std::ranges::count(examples.targets, 1.0F));
  const std::array<size_t, 2> strides = {
      std::clamp<size_t>((examples.targets.size() - positives) / enough, 1, kMostThinning),
      std::clamp<size_t>(positives / enough, 1, kMostThinning)};
  Examples thinned;
  std::vector<RowId> chosen;
  std::array<size_t, 2> skips{};
  for (size_t row = 0; row < examples.targets.size(); ++row) {
    const auto target = static_cast<size_t>(examples.targets[row] > 0);
    if (skips[target]-- > 0) continue;
    skips[target] = strides[target] - 1;
    chosen.push_back(static_cast<RowId>(row));
    thinned.targets.push_back(examples.targets[row]);
    thinned.weights.push_back(examples.weights[row] * static_cast<float>(strides[target]));
  }
  thinned.design = examples.design.Take(chosen);
  return thinned;
}

// Most of Newton's steps only get near the answer, and a sample of the rows will do for those.
Eigen::VectorXd StartFor(const Examples& examples) {
  const Examples thinned = Thinned(examples);
  if (2 * thinned.design.rows() <= examples.design.rows()) {
    return Minimise(thinned, StartFor(thinned), /*tolerance=*/1e-2);
  }
  std::array<double, 2> weights{};
  for (size_t row = 0; row < examples.targets.size(); ++row) {
    weights[examples.targets[row] > 0 ? 1 : 0] += examples.weights[row];
  }
  Eigen::VectorXd start = Eigen::VectorXd::Zero(Signed(examples.design.columns() + 1));
  start.tail(1).setConstant(std::log(weights[1] / weights[0]));
  return start;
}

}  // namespace

std::vector<double> FitLogistic(const Examples& examples) {
  const Eigen::VectorXd best = Minimise(examples, StartFor(examples), /*tolerance=*/1e-4);
  return {best.begin(), best.end()};
}

std::vector<double> LogisticChances(std::span<const double> coefficients, const Design& queries) {
  std::vector<double> chances(queries.rows(), coefficients.back());
  ParallelBlocks(chances.size(), 4096, [&](size_t begin, size_t end) {
    for (size_t j = 0; j < queries.columns(); ++j) {
      const double coefficient = coefficients[j];
      const float* column = queries.column(j);
      for (size_t row = begin; row < end; ++row) chances[row] += coefficient * column[row];
    }
    for (size_t row = begin; row < end; ++row) chances[row] = 1 / (1 + std::exp(-chances[row]));
  });
  return chances;
}

}  // namespace isoclass
