#include <cmath>

#include "core/base/matrix.h"
#include "core/job/random.h"
#include "core/models/booster.h"
#include "core/models/logistic.h"
#include "gtest/gtest.h"
#include "hwy/targets.h"

namespace isoclass::test {
namespace {

// The last column repeats the first, and `gap` is how many deviations apart the classes are.
Examples RandomExamples(size_t rows, size_t columns, double share, double gap, Random random) {
  Examples examples{.design = Design(rows, columns)};
  for (size_t row = 0; row < rows; ++row) {
    const bool positive = row == 0 || (row > 1 && random.Uniform() < share);
    examples.targets.push_back(positive ? 1 : 0);
    examples.weights.push_back(positive ? 3 : 1);
    for (size_t j = 0; j < columns; ++j) {
      const double value = random.Normal() + (positive && j < 2 ? gap : 0);
      examples.design.column(j)[row] =
          j > 0 && j + 1 == columns ? examples.design.column(0)[row] : static_cast<float>(value);
    }
  }
  return examples;
}

// Newton's method with short steps, in double precision and on all the rows.
std::vector<double> NaiveFit(const Examples& examples) {
  const size_t width = examples.design.columns();
  std::vector<double> at(width + 1);
  for (int step = 0; step < 80; ++step) {
    Matrix gradient(1, width + 1);
    Matrix hessian(width + 1, width + 1);
    for (size_t row = 0; row < examples.design.rows(); ++row) {
      std::vector<double> x(width + 1, 1);
      for (size_t j = 0; j < width; ++j) x[j] = examples.design.column(j)[row];
      const double chance = 1 / (1 + std::exp(-Dot(x, at)));
      const double weight = examples.weights[row];
      AddScaled(weight * (chance - examples.targets[row]), x, gradient[0]);
      for (size_t j = 0; j <= width; ++j) {
        AddScaled(weight * chance * (1 - chance) * x[j], x, hessian[j]);
      }
    }
    for (size_t j = 0; j < width; ++j) {
      gradient[0][j] += at[j];
      hessian[j][j] += 1;
    }
    const Matrix root = InverseOfUpper(CholeskyFactor(hessian));
    AddScaled(-0.5, Product(Product(gradient, root), root.Transposed())[0], at);
  }
  return at;
}

TEST(Logistic, EqualsANaiveFit) {
  struct Shape {
    size_t rows;
    size_t columns;
    double share;
    double gap;
  };
  Random random(1);
  for (const Shape shape :
       {Shape{2, 1, 0, 1}, Shape{30, 40, 0.3, 1}, Shape{257, 3, 0.1, 1}, Shape{700, 4, 0.2, 20},
        Shape{20'000, 4, 0.002, 3}, Shape{20'000, 3, 0.5, 5}}) {
    const Examples examples =
        RandomExamples(shape.rows, shape.columns, shape.share, shape.gap, random.Fork(shape.rows));
    const std::vector<double> fast = LogisticChances(FitLogistic(examples), examples.design);
    const std::vector<double> naive = LogisticChances(NaiveFit(examples), examples.design);
    for (size_t row = 0; row < shape.rows; ++row) {
      ASSERT_NEAR(fast[row], naive[row], 1e-3) << shape.rows << " rows, gap " << shape.gap;
    }
  }
}

TEST(Logistic, IsTheSameOnEveryTarget) {
  const Examples examples = RandomExamples(3000, 9, 0.1, 1, Random(2));
  const std::vector<double> best = FitLogistic(examples);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(FitLogistic(examples), best) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// A large design is binned in blocks, and a small one whole.
TEST(Booster, LearnsTheSameFromALargeDesignAsFromItsStart) {
  const Examples large = RandomExamples(120'000, 26, 0.3, 3, Random(3));
  const std::vector<RowId> start = AllRows(20'000);
  const Examples small{large.design.Take(start), Pick(large.targets, start),
                       Pick(large.weights, start)};
  const Monitor monitor;
  const auto chances = [&](const Examples& examples) {
    return Booster::Fit(examples, "objective=binary", 10, monitor)
        ->Predict(small.design, monitor)
        .value();
  };
  std::vector<double> gaps = chances(large);
  AddScaled(-1, chances(small), gaps);
  EXPECT_LT(std::sqrt(Dot(gaps, gaps) / 20'000), 0.04);
}

}  // namespace
}  // namespace isoclass::test
