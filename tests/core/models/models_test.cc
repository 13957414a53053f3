#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/models/average_linkage.h"
#include "core/models/coordinates.h"
#include "core/models/discrete_tree.h"
#include "core/models/folds.h"
#include "core/models/kmeans.h"
#include "core/models/mixture.h"
#include "core/models/shared_neighbors.h"
#include "core/models/shrinkage.h"
#include "hwy/targets.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

struct Measured {
  explicit Measured(const Table& table)
      : features(table.WithRole(Role::kFeature)),
        metric(Metric::Fit({.features = features}, Scale::kNone).value()),
        points(metric.Load(features, AllRows(features.rows))) {}

  Table features;
  Metric metric;
  Points points;
};

Matrix MatrixOf(const std::vector<std::vector<double>>& rows) {
  Matrix matrix(rows.size(), rows.front().size());
  for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(rows[i], matrix[i].begin());
  return matrix;
}

std::vector<double> CellsOf(const Matrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

TEST(KMeans, EndsWithEachPointAtItsNearestCentreAndEachCentreAtItsMean) {
  const Measured data(FloatTable(2000, 500, 3));
  Monitor monitor;
  for (const size_t k : {1, 5, 200}) {
    const Clustering found = KMeans(data.metric, data.points, k, Random(k), monitor).value();
    ASSERT_EQ(found.size(), k);
    const RowsByCode members(found.clusters, k);
    for (size_t c = 0; c < k; ++c) {
      double mean = 0;
      for (const RowId row : members[c]) {
        mean += data.points[row].numbers[1] / static_cast<double>(members[c].size());
        for (size_t other = 0; other < k; ++other) {
          ASSERT_LE(found.distances[row],
                    data.metric.Between(data.points[row], found.centres[other]));
        }
      }
      ASSERT_NEAR(found.centres[c].numbers[1], mean, 1e-12);
    }
  }
}

TEST(KMeans, HasNoMoreClustersThanDistinctPoints) {
  const Measured data(TwoClasses({0.1, 0.1, 0.1, 7}, {7, 3, 0.1}));
  Monitor monitor;
  const Clustering found = KMeans(data.metric, data.points, 5, Random(), monitor).value();
  EXPECT_EQ(found.size(), 3);
  EXPECT_THAT(found.distances, testing::Each(0));
}

TEST(Mixture, LikelihoodNeverFalls) {
  const Measured data(FloatTable(600, 300, 4));
  std::vector<int32_t> start(900);
  for (size_t row = 0; row < start.size(); ++row) start[row] = static_cast<int32_t>(row / 300);
  for (const Covariance kind :
       {Covariance::kTied, Covariance::kFull, Covariance::kDiagonal, Covariance::kTree}) {
    const std::vector<double> history =
        FitMixture(Coordinates(data.metric).Of(data.features), start,
                   {.covariance = kind, .tolerance = -1, .max_steps = 30}, Monitor())
            ->log_likelihoods;
    ASSERT_EQ(history.size(), 30);
    for (size_t i = 1; i < history.size(); ++i) EXPECT_GE(history[i], history[i - 1] - 1e-9);
    EXPECT_GT(history.back(), history.front());
  }
}

Matrix NormalMatrix(size_t rows, size_t columns, Random& random) {
  Matrix matrix(rows, columns);
  for (double& value : matrix.values()) value = random.Normal();
  return matrix;
}

// The mean over the rows of each one's log-density in the first component, and then for each row
// and component how far the log-density lies above that in the first.
std::vector<double> LogDensitiesOf(const Components& components, size_t rows) {
  const Matrix logs = components.log_densities(0, rows);
  std::vector<double> all = {components.shared_term};
  for (size_t row = 0; row < rows; ++row) {
    all.front() += logs[row][0] / static_cast<double>(rows);
    for (const double log : logs[row]) all.push_back(log - logs[row][0]);
  }
  return all;
}

TEST(Mixture, ShortcutsGiveTheTextbooksComponents) {
  Random random(4);
  // The larger offset leaves nothing of a variance that is taken from the moments.
  for (const double offset : {3.0, 1e9}) {
    Matrix rows = NormalMatrix(200, 5, random);
    Matrix shares(200, 3);
    for (size_t row = 0; row < rows.rows(); ++row) {
      rows[row][1] += offset + rows[row][0];
      shares[row][row % 3] = random.Uniform();
      shares[row][(row + 1) % 3] = 1 - shares[row][row % 3];
    }
    for (const Covariance kind : {Covariance::kTied, Covariance::kDiagonal}) {
      const ComponentFitter fitter(rows, kind, 0.01);
      const Components fast = fitter.Fit(shares);
      const Components naive = fitter.FitByScatter(shares);
      EXPECT_THAT(LogDensitiesOf(fast, 200),
                  Pointwise(DoubleNear(1e-9), LogDensitiesOf(naive, 200)));
      EXPECT_THAT(fast.gaussians[2].factor.values(),
                  Pointwise(DoubleNear(1e-9), CellsOf(naive.gaussians[2].factor)));
    }
  }
}

TEST(Products, AreThoseOfThePlainLoopOnEveryTarget) {
  Random random(5);
  for (size_t trial = 0; trial < 40; ++trial) {
    const Matrix a = NormalMatrix(1 + random.Below(trial * 4), 1 + random.Below(150), random);
    const Matrix b = NormalMatrix(a.columns(), 1 + random.Below(trial * 4), random);
    Matrix naive(a.rows(), b.columns());
    for (size_t i = 0; i < a.rows(); ++i) {
      for (size_t k = 0; k < b.rows(); ++k) AddScaled(a[i][k], b[k], naive[i]);
    }
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(CellsOf(Product(a, b)), CellsOf(naive)) << hwy::TargetName(target);
      EXPECT_EQ(CellsOf(CrossProduct(a.Transposed(), b)), CellsOf(naive));
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Distances, AreThoseOfOnePairAtATimeOnEveryTarget) {
  for (const Table& table : {FloatTable(20, 7, 1), FloatTable(20, 7, 37), MixedTable({20, 7})}) {
    const Measured data(table);
    const std::vector<RowId> chosen = {26, 0, 5, 5, 13, 2, 9, 21, 1, 17, 8};
    std::vector<double> naive;
    for (const RowId row : chosen)
      naive.push_back(data.metric.Between(data.points[row], data.points[9]));
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(data.metric.Distances(data.points[9], data.points, chosen), naive);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Shrinkage, MatchesTheWorkedExample) {
  const ShrunkCovariance shrunk = ShrinkCovariance(MatrixOf(
      {{1, 2, 3, 5}, {2, 1, 4, 3}, {4, 5, 2, 1}, {3, 7, 6, 2}, {0, 1, 1, 4}, {5, 4, 8, 7}}));
  EXPECT_NEAR(shrunk.intensity, 0.332562, 1e-6);
  EXPECT_NEAR(shrunk.covariance[0][0], 2.916667, 1e-6);
  EXPECT_NEAR(shrunk.covariance[0][1], 2.343068, 1e-6);
  EXPECT_NEAR(shrunk.covariance[1][3], -0.664271, 1e-6);
}

TEST(Shrinkage, RowsOfMeanZeroShrinkTowardsTheirVariances) {
  const Matrix rows =
      MatrixOf({{0.1, 0.2, -0.3}, {-0.7, 0.3, 0.4}, {0.9, -0.6, -0.3}, {-0.3, 0.1, 0.2}});
  const ShrunkCovariance shrunk = ShrinkCovariance(rows);
  EXPECT_GT(shrunk.intensity, 0.1);
  EXPECT_NEAR(shrunk.covariance[0][1], (1 - shrunk.intensity) * -0.19, 1e-12);
}

TEST(SharedNeighbors, MatchesTheWorkedExample) {
  const Measured data(TwoClasses({0, 1, 3, 7, 12, 100, 102, 105, 111, 119}, {55}));
  Monitor monitor;
  const NeighborSearch search({data.metric, data.features}, {}, 11, monitor);
  const Modes modes = FindModes(search.Nearest(AllRows(11), 5).value(), 4, 0.9, monitor).value();
  EXPECT_THAT(modes.densities, ElementsAre(160, 145, 144, 169, 162, 160, 169, 175, 171, 183, 118));
  EXPECT_THAT(modes.members, ElementsAre(ElementsAre(0, 1, 2, 3, 4), ElementsAre(5, 6, 7, 8, 9)));
  EXPECT_EQ(modes.owners.back(), -1);
}

// The naive reference: merges the closest pair, again and again.
std::set<std::vector<RowId>> NaiveLinkage(const Measured& data, double threshold) {
  std::set<std::vector<RowId>> clusters;
  for (const RowId row : AllRows(data.points.size())) clusters.insert({row});
  for (;;) {
    std::tuple<double, std::vector<RowId>, std::vector<RowId>> closest{INFINITY, {}, {}};
    for (const auto& a : clusters) {
      for (const auto& b : clusters) {
        double sum = 0;
        for (const RowId i : a) {
          for (const RowId j : b)
            sum += std::sqrt(data.metric.Between(data.points[i], data.points[j]));
        }
        if (a < b)
          closest = std::min(closest, {sum / static_cast<double>(a.size() * b.size()), a, b});
      }
    }
    auto& [distance, a, b] = closest;
    if (distance > threshold) return clusters;
    clusters.erase(a);
    clusters.erase(b);
    a.insert(a.end(), b.begin(), b.end());
    SortDistinct(a);
    clusters.insert(a);
  }
}

TEST(AverageLinkage, EqualsTheNaiveMerging) {
  const Measured data(FloatTable(60, 30, 2));
  for (const double threshold : {0.01, 0.4, 1.5, 100.0}) {
    const RowsByCode members(AverageLinkage(data.metric, data.points, threshold, Monitor()).value(),
                             90);
    std::set<std::vector<RowId>> clusters;
    for (size_t c = 0; c < 90; ++c) {
      if (!members[c].empty()) clusters.emplace(members[c].begin(), members[c].end());
    }
    EXPECT_EQ(clusters, NaiveLinkage(data, threshold)) << threshold;
  }
}

TEST(DiscreteTree, ChainsShowOnlyPairsSeenAlongItsEdgesAndKeepTheShares) {
  // b follows a, c follows b, and d is on its own.
  Random random(4);
  std::array<std::vector<double>, 4> columns;
  for (int row = 0; row < 2000; ++row) {
    columns[0].push_back(random.Below(4) == 0 ? 1 : 0);
    for (const int j : {1, 2})
      columns[j].push_back(columns[j - 1].back() + static_cast<double>(random.Below(2)));
    columns[3].push_back(random.Uniform());
  }
  const Table table{{Doubles("a", columns[0]), Doubles("b", columns[1]), Doubles("c", columns[2]),
                     Doubles("d", columns[3])},
                    2000};
  const DiscreteTree model = DiscreteTree::Fit(table, 100, Monitor()).value();
  EXPECT_THAT(std::span(model.tree().parents).first(3), ElementsAre(0, 0, 1));
  std::vector<DiscreteTree::Level> state = model.StateOf(0);
  double ones = 0;
  for (int sweep = 0; sweep < 20'000; ++sweep) {
    model.Sweep(state, random);
    ASSERT_THAT((std::array{state[1] - state[0], state[2] - state[1]}),
                testing::Each(testing::AnyOf(0, 1)));
    ones += state[0];
  }
  EXPECT_NEAR(ones / 20'000, 0.25, 0.04);
}

TEST(Folds, AreEvenWithinEveryClass) {
  std::vector<ClassId> labels(103, 0);
  labels.resize(110, 1);
  const std::vector<int32_t> folds = StratifiedFolds(labels, 5, Random(1));
  for (int32_t fold = 0; fold < 5; ++fold) {
    EXPECT_EQ(std::ranges::count(folds, fold), 22);
    EXPECT_THAT(std::count(folds.begin() + 103, folds.end(), fold), testing::AnyOf(1, 2));
  }
}

TEST(Matrix, ACholeskyFactorRebuildsEvenASingularCovariance) {
  const Matrix covariance = MatrixOf({{4, 2, 0, 4}, {2, 5, 0, 2}, {0, 0, 0, 0}, {4, 2, 0, 4}});
  const Matrix factor = CholeskyFactor(covariance);
  EXPECT_THAT(CrossProduct(factor, factor).values(),
              testing::Pointwise(DoubleNear(1e-8), covariance.values()));
}

}  // namespace
}  // namespace isoclass::test
