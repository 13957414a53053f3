#include "core/tune/thresholds.h"

#include <algorithm>
#include <cmath>

#include "core/job/random.h"
#include "gtest/gtest.h"

namespace isoclass::test {
namespace {

// One row in ten is positive, and its logit is higher by `gap`.
std::vector<HeldOutRow> RandomRows(size_t count, double gap, Random random) {
  std::vector<HeldOutRow> rows;
  for (size_t i = 0; i < count; ++i) {
    const double logit = random.Normal() + (i % 10 == 0 ? gap / 2 : -gap / 2);
    rows.push_back({1 / (1 + std::exp(-logit)), static_cast<int32_t>(i % 3), i % 10 == 0});
  }
  return rows;
}

double F1At(const std::vector<HeldOutRow>& rows, double threshold) {
  double hits = 0;
  double errors = 0;
  for (const HeldOutRow& row : rows) {
    const bool predicted = row.chance >= threshold;
    hits += predicted && row.positive ? 1 : 0;
    errors += predicted != row.positive ? 1 : 0;
  }
  return 2 * hits / ((2 * hits) + errors);
}

double NaivePeak(const std::vector<HeldOutRow>& rows) {
  return std::ranges::max(rows, {}, [&](HeldOutRow row) { return F1At(rows, row.chance); }).chance;
}

TEST(Thresholds, ScoreWithinAStandardErrorOfThePeakAndGeneraliseBetter) {
  const std::vector<HeldOutRow> unseen = RandomRows(20'000, 1.5, Random(0));
  double gain = 0;
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    const std::vector<HeldOutRow> rows = RandomRows(300, 1.5, Random(seed));
    const double chosen = Thresholds(rows, 3, 1).Best(Measure::kF1);
    const double naive = NaivePeak(rows);
    EXPECT_GE(F1At(rows, chosen), F1At(rows, naive) - std::sqrt(0.25 / 30));
    gain += F1At(unseen, chosen) - F1At(unseen, naive);
  }
  EXPECT_GT(gain, 0);
}

TEST(Thresholds, CutSeparableClassesInTheMiddleOfTheGap) {
  const Thresholds thresholds(RandomRows(30'000, 40, Random(1)), 3, 1);
  for (const Measure measure : {Measure::kF1, Measure::kGMean, Measure::kKappa}) {
    EXPECT_NEAR(thresholds.Best(measure), 0.5, 1e-3);
  }
}

TEST(Thresholds, DoNotSeeTheLabelsOfTheFoldLeftOut) {
  std::vector<HeldOutRow> rows = RandomRows(180, 2, Random(1));
  const double before = Thresholds(rows, 3, 1).Best(Measure::kF1, 1);
  for (HeldOutRow& row : rows) row.positive = row.fold == 1 ? !row.positive : row.positive;
  EXPECT_EQ(Thresholds(rows, 3, 1).Best(Measure::kF1, 1), before);
  EXPECT_NE(Thresholds(rows, 3, 1).Best(Measure::kF1), before);
}

}  // namespace
}  // namespace isoclass::test
