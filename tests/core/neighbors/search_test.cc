#include "core/neighbors/search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "core/job/random.h"
#include "core/neighbors/reference_search.h"
#include "hwy/targets.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

// Makes the cell in a column of a row. `shared` is one draw for the whole row.
using Cell = std::function<double(size_t column, double shared, Random&)>;

struct Scenario {
  std::string name;
  size_t rows;
  size_t numbers;
  Cell cell;
  // The number of values of each categorical column.
  std::vector<size_t> categories;
};

double Normal(size_t /*column*/, double /*shared*/, Random& random) { return random.Normal(); }

std::vector<Scenario> Scenarios() {
  std::vector<Scenario> scenarios;
  for (const size_t columns : {1, 2, 3, 7, 8, 9, 17, 32, 33, 100}) {
    scenarios.push_back({"normal" + std::to_string(columns), 700, columns, Normal});
  }
  const auto correlated = [](size_t column, double shared, Random& random) {
    return (shared * static_cast<double>(column % 5)) + (random.Normal() / 4);
  };
  const auto grid = [](size_t, double, Random& random) { return random.Below(4); };
  scenarios.insert(
      scenarios.end(),
      {{"normal1000", 400, 1000, Normal},
       {"tiny", 9, 2, Normal},
       {"rotated", 2500, 5, correlated},
       {"rotated_with_a_tail", 2500, 40, correlated},
       {"ties", 900, 6, grid},
       {"duplicates", 900, 2, grid},
       {"all_equal", 300, 3, [](size_t, double, Random&) { return 7; }},
       {"constant_columns", 600, 12,
        [](size_t column, double, Random& random) {
          return column % 3 == 0 ? random.Normal() : 5;
        }},
       {"large_offset", 700, 5,
        [](size_t, double, Random& random) {
          return 1e9 + (1e-3 * static_cast<double>(random.Below(50)));
        }},
       {"far_clusters", 700, 4,
        [](size_t, double shared, Random& random) {
          return (shared > 0 ? 1e9 : 0) + (1e-3 * random.Normal());
        }},
       {"heavy_tails", 2500, 10,
        [](size_t, double shared, Random& random) { return random.Normal() / (shared * shared); }},
       {"extreme_sizes", 600, 3,
        [](size_t, double, Random& random) {
          return random.Normal() * std::pow(10, -300 + (398 * random.Uniform()));
        }},
       {"underflowing", 400, 2,
        [](size_t, double, Random& random) { return random.Normal() * 3e-161; }},
       {"unlike_units", 700, 20,
        [](size_t column, double, Random& random) {
          return random.Normal() * std::pow(3, column);
        }},
       {"many_stages", 600, 530,
        [](size_t column, double shared, Random& random) {
          return (random.Normal() + (3 * shared)) / static_cast<double>(1 + (column % 7));
        }},
       {"nulls", 900, 5,
        [](size_t, double, Random& random) {
          return random.Below(5) == 0 ? NAN : random.Normal();
        }},
       {"mixed", 1500, 3, Normal, {2, 2, 5, 40, 700}},
       {"only_categories", 900, 0, Normal, {2, 3, 3, 4, 9, 300}},
       {"many_categories", 300, 1, Normal, std::vector<size_t>(300, 2)}});
  return scenarios;
}

Dataset MakeData(const Scenario& scenario, const std::vector<double>& class_limits) {
  Random random(scenario.rows + scenario.numbers);
  Dataset data{.features = {.rows = scenario.rows}};
  std::vector<double> shared(scenario.rows);
  for (double& value : shared) {
    value = random.Normal();
    // Classes overlap, but not everywhere.
    const double place = value + (random.Normal() / 2);
    data.labels.push_back(std::ranges::lower_bound(class_limits, place) - class_limits.begin());
  }
  for (size_t column = 0; column < scenario.numbers; ++column) {
    std::vector<double> values(scenario.rows);
    for (size_t row = 0; row < scenario.rows; ++row)
      values[row] = scenario.cell(column, shared[row], random);
    data.features.columns.push_back(Doubles("x", std::move(values)));
  }
  for (const size_t count : scenario.categories) {
    std::vector<int32_t> codes(scenario.rows);
    for (int32_t& code : codes) code = static_cast<int32_t>(random.Below(count));
    data.features.columns.push_back(
        Numbers({.name = "c", .type = Type::kInt32, .categorical = true}, std::move(codes)));
  }
  return data;
}

// The naive reference: measures every row, and sorts.
std::vector<RowId> NaiveNearest(const Metric& metric, const Points& points,
                                const std::vector<ClassId>& labels, RowId query, size_t k) {
  std::vector<std::tuple<double, bool, RowId>> rows;
  for (const RowId row : AllRows(points.size())) {
    if (row == query) continue;
    rows.emplace_back(metric.Between(points[query], points[row]), labels[row] != labels[query],
                      row);
  }
  std::ranges::partial_sort(rows, rows.begin() + static_cast<ptrdiff_t>(k));
  std::vector<RowId> nearest(k);
  for (size_t i = 0; i < k; ++i) nearest[i] = std::get<RowId>(rows[i]);
  return nearest;
}

void ExpectNaiveAnswers(const NeighborSearch& search, const std::vector<ClassId>& labels,
                        const std::vector<RowId>& queries,
                        const std::vector<std::vector<RowId>>& naive, size_t k) {
  const NeighborLists lists = search.Nearest(queries, k).value();
  const std::vector<uint32_t> counts = search.CountForeign(queries, k).value();
  const std::vector<RowId> nearest_foreign = search.NearestForeign(queries, k).value();
  for (size_t i = 0; i < queries.size(); ++i) {
    const std::span<const RowId> wanted = std::span(naive[i]).first(k);
    const auto foreign = [&](RowId row) { return labels[row] != labels[queries[i]]; };
    const auto first = std::ranges::find_if(wanted, foreign);
    ASSERT_TRUE(std::ranges::equal(lists[i], wanted)) << "row " << queries[i] << ", k " << k;
    ASSERT_EQ(counts[i], std::ranges::count_if(wanted, foreign)) << "row " << queries[i];
    ASSERT_EQ(nearest_foreign[i], first == wanted.end() ? kNoRow : *first) << "row " << queries[i];
  }
}

class SearchTest : public testing::TestWithParam<Scenario> {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(SearchTest, EqualsTheNaiveLoopOnEveryTarget) {
  const Scenario& scenario = GetParam();
  const size_t most = std::min<size_t>(scenario.rows - 1, 70);
  std::vector<RowId> queries;
  for (size_t row = scenario.rows; row > 0; row -= std::min(row, 1 + (scenario.rows / 300))) {
    queries.push_back(static_cast<RowId>(row - 1));
  }
  // A rare class, two even ones, and several.
  const std::vector<std::pair<std::vector<double>, Scale>> settings = {
      {{1.6}, Scale::kNone}, {{0}, Scale::kStandard}, {{-1.5, -1, 0.5, 1}, Scale::kNone}};
  for (const auto& [class_limits, scale] : settings) {
    const Dataset data = MakeData(scenario, class_limits);
    const Metric metric = Metric::Fit(data, scale).value();
    const Points points = metric.Load(data.features, AllRows(scenario.rows));
    std::vector<std::vector<RowId>> naive(queries.size());
    for (size_t i = 0; i < queries.size(); ++i) {
      naive[i] = NaiveNearest(metric, points, data.labels, queries[i], most);
    }
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      Monitor monitor;
      // So many expected queries make rotating pay whenever there are rows enough.
      const NeighborSearch search({metric, data.features}, data.labels, 1'000'000, monitor);
      for (const size_t k : {size_t{1}, size_t{5}, most}) {
        ASSERT_NO_FATAL_FAILURE(ExpectNaiveAnswers(search, data.labels, queries, naive, k));
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST_P(SearchTest, PassesOverRowsThatAreNotPresent) {
  const Dataset data = MakeData(GetParam(), {0.8});
  const Metric metric = Metric::Fit(data, Scale::kNone).value();
  RowMask present(data.rows(), 1);
  for (size_t row = 0; row < present.size(); row += 3) present[row] = 0;
  const std::vector<RowId> rows = RowsIn(present);
  const Points points = metric.Load(data.features, rows);
  const std::vector<ClassId> labels = Pick(data.labels, rows);
  const std::vector<RowId> asking = AllRows(std::min<size_t>(rows.size(), 200));
  std::vector<std::vector<RowId>> naive;
  for (const RowId i : asking)
    naive.push_back(Pick(rows, NaiveNearest(metric, points, labels, i, 3)));

  Monitor monitor;
  NeighborSearch search({metric, data.features}, data.labels, data.rows(), monitor);
  search.SetPresent(present);
  ExpectNaiveAnswers(search, data.labels, Pick(rows, asking), naive, 3);
}

// Every reference as seen from `query`, nearest first.
std::vector<std::pair<double, RowId>> NaiveRanking(const Metric& metric, const Points& references,
                                                   Point query) {
  std::vector<std::pair<double, RowId>> ranking;
  for (const RowId row : AllRows(references.size()))
    ranking.emplace_back(metric.Between(query, references[row]), row);
  std::ranges::sort(ranking);
  return ranking;
}

void ExpectNaiveReferences(const Dataset& data, size_t query_count) {
  const Metric metric = Metric::Fit(data, Scale::kStandard).value();
  const Points all = metric.Load(data.features, AllRows(data.rows()));
  const Points references = all.Take(RowsWhere(all.size(), [](RowId row) { return row % 4 != 0; }));
  Monitor monitor;
  const ReferenceSearch search({metric, references}, {}, all.size(), monitor);
  const std::vector<RowId> queries = AllRows(std::min(all.size(), query_count));
  const Matches nearest = search.Nearest(all, {.queries = queries, .k = 4}).value();
  std::vector<double> limits;
  for (const RowId query : queries) limits.push_back(nearest[query][query % 4].distance);
  const Matches any =
      search.Nearest(all, {.queries = queries, .k = 3, .limits = limits, .any_will_do = true})
          .value();
  std::vector<size_t> visited(queries.size());
  ASSERT_TRUE(search
                  .VisitWithin(all, {.queries = queries, .limits = limits},
                               [&](size_t query, Match) { ++visited[query]; })
                  .ok());

  for (const RowId query : queries) {
    const auto ranking = NaiveRanking(metric, references, all[query]);
    for (size_t i = 0; i < 4; ++i)
      ASSERT_EQ(std::pair(nearest[query][i].distance, nearest[query][i].row), ranking[i]);
    const size_t within =
        std::ranges::count_if(ranking, [&](auto entry) { return entry.first <= limits[query]; });
    ASSERT_EQ(visited[query], within);
    ASSERT_EQ(3 - std::ranges::count(any[query], kNoRow, &Match::row), std::min<size_t>(within, 3));
    ASSERT_LE(any[query].back().distance, limits[query]);
  }
}

TEST_P(SearchTest, FindsTheSameReferencesAsTheNaiveLoop) {
  ExpectNaiveReferences(MakeData(GetParam(), {}), 150);
}

TEST(Search, ReordersManyQueriesOfALargeTreeWithoutMixingThemUp) {
  ExpectNaiveReferences(MakeData({"", 12'000, 3, Normal}, {}), 1100);
}

TEST(Search, IsExactBetweenDistributions) {
  Random random(1);
  const Metric metric = Metric::OfDistributions(3, 5);
  Points points = metric.Allocate(800);
  for (size_t i = 0; i < points.size(); ++i) {
    double* numbers = points.mutable_numbers(i);
    std::fill_n(numbers, points.number_width(), 0);
    for (size_t draw = 0; draw < 30; ++draw) numbers[(draw % 3 * 5) + random.Below(5)] += 0.1;
  }
  const std::vector<ClassId> labels(points.size());
  const std::vector<RowId> queries = AllRows(points.size());
  std::vector<std::vector<RowId>> naive;
  for (const RowId query : queries) naive.push_back(NaiveNearest(metric, points, labels, query, 5));
  Monitor monitor;
  ExpectNaiveAnswers(NeighborSearch({metric, points}, {}, points.size(), monitor), labels, queries,
                     naive, 5);
}

INSTANTIATE_TEST_SUITE_P(Scenarios, SearchTest, testing::ValuesIn(Scenarios()),
                         [](const auto& scenario) { return scenario.param.name; });

TEST(Search, StopsWhenCancelledInMidPass) {
  const Dataset data = MakeData({"", 60'000, 64, Normal}, {});
  std::stop_source stop;
  uint64_t done_when_stopped = 0;
  Monitor monitor(stop.get_token(), [&](const Progress& progress) {
    if (progress.done > 0 && stop.request_stop()) done_when_stopped = progress.done;
  });
  const NeighborSearch search({Metric::Fit(data, Scale::kNone).value(), data.features}, {},
                              data.rows(), monitor);
  EXPECT_TRUE(
      Fails(search.Nearest(AllRows(data.rows()), 200), "cancelled", absl::StatusCode::kCancelled));
  EXPECT_LT(done_when_stopped, data.rows());
}

double Distance(const Table& features, Scale scale, RowId a, RowId b) {
  const Metric metric = Metric::Fit({.features = features}, scale).value();
  const Points points = metric.Load(features, AllRows(features.rows));
  return metric.Between(points[a], points[b]);
}

TEST(Metric, WeighsNumbersByTheirVarianceAndCountsMismatches) {
  const Table features{{Doubles("variance_5", {0, 2, 4, 6}), Doubles("constant", {3, 3, 3, 3}),
                        Column::OfStrings({"s"}, Texts{"x", "y", std::nullopt, std::nullopt})},
                       4};
  EXPECT_EQ(Distance(features, Scale::kNone, 0, 1), 4 + 1);
  EXPECT_NEAR(Distance(features, Scale::kStandard, 0, 2), (16.0 / 5) + 1, 1e-10);
  EXPECT_EQ(Distance(features, Scale::kNone, 2, 3), 4) << "two null categories are alike";
}

TEST(Metric, CountsANullAsTheMeanPlusOne) {
  const Table features{{Doubles("x", {1, 5, NAN, NAN})}, 4};
  EXPECT_EQ(Distance(features, Scale::kNone, 0, 2), 4 + 1);
  EXPECT_EQ(Distance(features, Scale::kNone, 2, 3), 0);
}

TEST(Metric, IsTheSameOfAMatrixAsOfItsColumns) {
  constexpr size_t kRows = 1300;
  constexpr size_t kWidth = 37;
  for (const bool has_constant : {false, true}) {
    std::vector<double> cells(kRows * kWidth);
    Random random;
    for (double& cell : cells) cell = random.Below(3000) == 0 ? NAN : 5 + random.Normal();
    Dataset matrix{.features = {.rows = kRows}};
    Dataset columns{.features = {.rows = kRows}};
    for (size_t j = 0; j < kWidth; ++j) {
      std::vector<double> values(kRows);
      for (size_t row = 0; row < kRows; ++row) {
        if (has_constant && j == 3) cells[(row * kWidth) + j] = 1;
        values[row] = cells[(row * kWidth) + j];
      }
      columns.features.columns.push_back(Doubles("x", std::move(values)));
      matrix.features.columns.push_back(Column::View({}, &cells[j], nullptr, nullptr, kWidth));
    }
    ASSERT_EQ(matrix.features.MatrixWidth(), kWidth);
    const auto distances = [](const Dataset& data) {
      const Metric metric = Metric::Fit(data, Scale::kStandard).value();
      const Points points = metric.Load(data.features, AllRows(kRows));
      std::vector<double> found;
      for (size_t row = 0; row < kRows; ++row)
        found.push_back(metric.Between(points[0], points[row]));
      return found;
    };
    EXPECT_EQ(distances(matrix), distances(columns));
  }
}

TEST(Metric, WeightsSurviveALargeOffsetAndAnyRowOrder) {
  std::vector<double> values = Range(0, 9999);
  for (double& value : values) value = 1e9 + (value / 8);
  const auto weight = [&] {
    return Metric::Fit({.features = {{Doubles("x", values)}, values.size()}}, Scale::kStandard)
        ->ColumnWeight(0);
  };
  const double in_order = weight();
  EXPECT_NEAR(in_order * (1e8 - 1) / 12 / 64, 1, 1e-9);
  std::ranges::reverse(values);
  EXPECT_EQ(weight(), in_order);
}

}  // namespace
}  // namespace isoclass::test
