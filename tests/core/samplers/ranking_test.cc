#include "core/samplers/under/ranking.h"

#include <algorithm>
#include <cmath>

#include "core/job/random.h"
#include "core/samplers/under/selection.h"
#include "gmock/gmock.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

std::vector<double> NaiveScores(const Ranking& ranking, bool farthest) {
  std::vector<double> scores(ranking.rows.size());
  std::vector<double> distances(ranking.references.size());
  for (size_t row = 0; row < scores.size(); ++row) {
    for (size_t i = 0; i < distances.size(); ++i) {
      distances[i] = std::sqrt(ranking.metric.Between(ranking.rows[row], ranking.references[i]));
    }
    std::ranges::sort(distances);
    const size_t first = farthest ? distances.size() - ranking.k : 0;
    for (size_t i = 0; i < ranking.k; ++i) scores[row] += distances[first + i];
  }
  return scores;
}

TEST(Ranking, KeepsTheRowsThatMeasuringEveryPairKeeps) {
  Random random(1);
  for (const Table& table : {FloatTable(1000, 400, 1), FloatTable(1000, 400, 3),
                             NoiseTable(1000, 400, 20), MixedTable({1000, 400})}) {
    const Table features = table.WithRole(Role::kFeature);
    const Metric metric = Metric::Fit({.features = features}, Scale::kStandard).value();
    // Drawn with replacement, so that there are ties.
    const auto draw = [&](size_t count) {
      std::vector<RowId> rows(count);
      for (RowId& row : rows) row = static_cast<RowId>(random.Below(table.rows));
      return metric.Load(features, rows);
    };
    for (const size_t k : {1, 3, 10}) {
      Monitor monitor;
      const Points references = draw(400);
      const Ranking ranking{metric, monitor, references, draw(600), k, 1 + random.Below(599)};
      EXPECT_EQ(KeepLowest(ranking.ToFarthest().value(), ranking.count),
                KeepLowest(NaiveScores(ranking, true), ranking.count));
      EXPECT_EQ(KeepLowest(ranking.ToNearest().value(), ranking.count),
                KeepLowest(NaiveScores(ranking, false), ranking.count));
    }
  }
}

}  // namespace
}  // namespace isoclass::test
