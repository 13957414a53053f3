// Small inputs that resamplers are known to get wrong, with the right results.

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/job/random.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr absl::StatusCode kStrict = absl::StatusCode::kFailedPrecondition;

// How often each value occurs among the added cells of a column, as a share.
std::map<std::string, double> AddedShares(const Output& output, std::string_view name) {
  std::map<std::string, double> shares;
  for (size_t row = output.first_added(); row < output.table.rows; ++row) {
    shares[ColumnNamed(output.table, name).Text(row)] += 1 / static_cast<double>(output.added_rows);
  }
  return shares;
}

// 2,000 new rows between the two values of class "b".
template <typename T>
Output Between(Type type, T low, T high, const std::string& method = "smote(k_neighbors=1,") {
  const Table table{
      {Numbers<T>({"x", type}, {100, 101, 102, low, high}), Labels({{"a", 3}, {"b", 2}})}, 5};
  return RunSteps(table, method + "sampling_strategy={b:2002})");
}

TEST(Cases, ASmallClassUsesTheNeighboursItHas) {
  const Output output = RunSteps(TwoClasses(Range(0, 9), {20, 21, 22}), "smote");
  EXPECT_EQ(CountsOf(output.table), (Counts{{"a", 10}, {"b", 10}}));
  EXPECT_THAT(WarningsOf(output), ElementsAre("fewer_neighbors:b"));
  EXPECT_THAT(output.report.warnings[0].message, testing::HasSubstr("'b' uses k_neighbors=2"));
}

TEST(Cases, AClassOfOneRowIsCopied) {
  const Output output = RunSteps(TwoClasses(Range(0, 3), {20}), "smote");
  EXPECT_THAT(WarningsOf(output), ElementsAre("single_row_class:b"));
  EXPECT_NEAR(AddedShares(output, "x")["20"], 1, 1e-9);
}

TEST(Cases, ARealNullStays) {
  Table table = TwoClasses(Range(0, 9), Range(20, 25));
  std::vector<double> second(16, 1);
  second[12] = NAN;
  table.columns.push_back(Doubles("y", second));
  for (const char* steps : {"smote", "tomek_links"}) {
    EXPECT_TRUE(ColumnNamed(RunSteps(table, steps).table, "y").IsNull(12)) << steps;
  }
}

TEST(Cases, APartnersNullLeavesTheParentsValue) {
  const Output output = Between<double>(Type::kFloat64, 5, NAN);
  EXPECT_THAT(AddedShares(output, "x"), ElementsAre(testing::Key("5"), testing::Key("null")));
}

TEST(Cases, AdasynFallsBackWhenNoRowIsExposed) {
  const Output output = RunSteps(TwoClasses(Range(0, 19), Range(100, 105)), "adasyn");
  EXPECT_EQ(CountsOf(output.table), (Counts{{"a", 20}, {"b", 20}}));
  EXPECT_THAT(WarningsOf(output), ElementsAre("no_eligible_rows:b"));
}

TEST(Cases, AdasynMeetsItsCount) {
  const Output output = RunSteps(TwoClasses(Range(0, 15), Range(0.5, 9.5)), "adasyn");
  EXPECT_EQ(CountsOf(output.table), (Counts{{"a", 16}, {"b", 16}}));
}

TEST(Cases, BorderlineSmoteFallsBackWithoutABorder) {
  const Table table = TwoClasses(Range(0, 99), Range(5.5, 80.5, 15));
  const Output output = RunSteps(table, "borderline_smote");
  EXPECT_EQ(CountsOf(output.table), (Counts{{"a", 100}, {"b", 100}}));
  EXPECT_THAT(WarningsOf(output), ElementsAre("no_eligible_rows:b"));
  EXPECT_TRUE(Fails(TryJob(table, {.steps = "borderline_smote", .strict = true}), "'b'", kStrict));
}

TEST(Cases, KMeansSmoteFallsBackWithoutACluster) {
  const Output output = RunSteps(TwoClasses(Range(0, 39), Range(2.5, 37.5, 5)), "kmeans_smote");
  EXPECT_EQ(CountsOf(output.table), (Counts{{"a", 40}, {"b", 40}}));
  EXPECT_THAT(WarningsOf(output), ElementsAre("no_eligible_rows:b"));
}

TEST(Cases, QuadraticMethodsRefuseAHugeClass) {
  const Table table = TwoClasses(Range(0, 60'000), Range(0, 50'000));
  EXPECT_TRUE(Fails(TryJob(table, {.steps = "mwmote"}),
                    "'b' has 50001 rows; this method can grow a class of at most 20000"));
  EXPECT_TRUE(Fails(TryJob(table, {.steps = "ohit"}), "at most 50000"));
}

TEST(Cases, AFlagKeepsItsShareAsABoolOrANumber) {
  std::vector<uint8_t> flags(1000, 0);
  flags.insert(flags.end(), {0, 1, 0, 1, 0, 1});
  for (const auto& [type, set] : {std::pair(Type::kBool, "true"), std::pair(Type::kUint8, "1")}) {
    Table table = TwoClasses(Range(0, 999), Range(2000, 2005));
    table.columns.push_back(Numbers({"flag", type}, flags));
    EXPECT_NEAR(AddedShares(RunSteps(table, "smote"), "flag")[set], 0.5, 0.06);
  }
}

TEST(Cases, UnsignedBytesDoNotWrapAround) {
  const auto shares = AddedShares(Between<uint8_t>(Type::kUint8, 10, 20), "x");
  EXPECT_EQ(shares.size(), 11);
  EXPECT_EQ(shares.begin()->first, "10");
  EXPECT_EQ(shares.rbegin()->first, "20");
}

TEST(Cases, IntegersRoundWithoutBias) {
  for (const int64_t low : {int64_t{3}, int64_t{-4}, (int64_t{1} << 62) + 1}) {
    auto shares = AddedShares(Between<int64_t>(Type::kInt64, low, low + 1), "x");
    EXPECT_EQ(shares.size(), 2);
    EXPECT_NEAR(shares[std::to_string(low)], 0.5, 0.04);
  }
}

TEST(Cases, TheWidestIntegersInterpolateWithoutOverflow) {
  using Limits = std::numeric_limits<int64_t>;
  const Output output = Between<int64_t>(Type::kInt64, Limits::min(), Limits::max());
  std::array<double, 4> quarters{};
  for (size_t row = output.first_added(); row < output.table.rows; ++row) {
    ++quarters.at(static_cast<size_t>(2 + (NumberAt(output.table, "x", row) / 0x1p62)));
  }
  EXPECT_THAT(quarters, testing::Each(testing::DoubleNear(500, 80)));
}

TEST(Cases, NoiseSaturatesAtTheEndsOfAType) {
  const std::string noisy = "random_over(shrinkage=1000,";
  auto bytes = AddedShares(Between<int8_t>(Type::kInt8, -100, 100, noisy), "x");
  EXPECT_NEAR(bytes["-128"], 0.5, 0.05);
  EXPECT_NEAR(bytes["127"], 0.5, 0.05);
  auto floats = AddedShares(Between<float>(Type::kFloat32, -3e38F, 3e38F, noisy), "x");
  EXPECT_FALSE(floats.contains("inf") || floats.contains("-inf"));
}

TEST(Cases, LargeIntegersComeBackBitForBit) {
  Table table = TwoClasses({0, 1, 2}, {2.1, 9});
  constexpr int64_t kBase = int64_t{1} << 60;
  table.columns.push_back(Numbers<int64_t>(
      {"n", Type::kInt64}, {kBase + 1, kBase + 2, kBase + 3, kBase + 4, kBase + 5}));
  const Output output = RunSteps(table, "tomek_links");
  const int64_t* values = ColumnNamed(output.table, "n").cells<int64_t>().values;
  EXPECT_THAT(std::span(values, output.table.rows),
              ElementsAre(kBase + 1, kBase + 2, kBase + 4, kBase + 5));
}

TEST(Cases, ACleanerSparesAClassThatItWouldWipeOut) {
  const Table table = TwoClasses(Range(0, 7), Range(0.5, 6.5, 2));
  const Output output = RunSteps(table, "enn");
  EXPECT_THAT(RemovedRows(table, output), IsEmpty());
  EXPECT_THAT(WarningsOf(output), ElementsAre("class_spared:a"));
  EXPECT_TRUE(Fails(TryJob(table, {.steps = "enn", .strict = true}), "class 'a'", kStrict));
}

TEST(Cases, SmoteEnnNeverLosesAClass) {
  const Table table = TwoClasses(Range(0, 19), Range(1.5, 16.5, 3));
  for (uint64_t seed = 0; seed < 100; ++seed) {
    EXPECT_EQ(CountsOf(RunJob(table, {.steps = "smote_enn", .seed = seed}).table).size(), 2);
  }
}

TEST(Cases, ARatioThatIsMetAddsNothing) {
  const Table table = TwoClasses(Range(0, 11), Range(20, 25));
  EXPECT_EQ(RunSteps(table, "smote(sampling_strategy=0.5)").added_rows, 0);
}

TEST(Cases, TheUnitOfAColumnDoesNotMatter) {
  const auto kept_in_unit = [](double unit) {
    Random random(3);
    std::vector<double> signal(1100);
    std::vector<double> noise(1100);
    for (size_t row = 0; row < signal.size(); ++row) {
      signal[row] = (row < 1000 ? 0 : 0.48) + (0.52 * random.Uniform());
      noise[row] = unit * (10 + random.Normal());
    }
    const Table table{
        {Doubles("signal", signal), Doubles("noise", noise), Labels({{"a", 1000}, {"b", 100}})},
        1100};
    return RunSteps(table, "smote_enn").kept;
  };
  const std::vector<RowId> kept = kept_in_unit(1e4);
  EXPECT_EQ(kept, kept_in_unit(1e-3));
  EXPECT_GT(kept.end() - std::ranges::lower_bound(kept, 1000), 85);
}

TEST(Cases, RareCategoriesKeepTheirShares) {
  Table table = TwoClasses(Range(0, 19'999), Range(0, 99));
  Texts kinds(20'000, "w");
  const std::map<std::string, double> wanted = {{"w", 0.54}, {"x", 0.35}, {"y", 0.08}, {"z", 0.03}};
  for (const auto& [kind, share] : wanted)
    kinds.insert(kinds.end(), std::lround(100 * share), kind);
  table.columns.push_back(Column::OfStrings({"kind"}, kinds));
  auto shares = AddedShares(RunSteps(table, "smote"), "kind");
  for (const auto& [kind, share] : wanted) EXPECT_NEAR(shares[kind], share, 0.01);
}

TEST(Cases, CleanersOnOneColumn) {
  const Table table = TwoClasses({0, 1, 2.1, 3.3, 4.6, 6, 7.5, 9.1}, {4.9, 10.8, 11.7, 12.9});
  const auto removed = [&](const char* steps) {
    return RemovedRows(table, RunSteps(table, steps));
  };
  EXPECT_THAT(removed("tomek_links"), ElementsAre(4));
  EXPECT_THAT(removed("tomek_links(sampling_strategy=all)"), ElementsAre(4, 8));
  EXPECT_THAT(removed("tomek_links(sampling_strategy=[b])"), ElementsAre(8));
  EXPECT_THAT(removed("enn"), ElementsAre(3, 4, 5, 6, 7));
  EXPECT_THAT(removed("repeated_enn"), ElementsAre(3, 4, 5, 6, 7));
  EXPECT_THAT(removed("all_knn"), ElementsAre(3, 4, 5, 6, 7));
  EXPECT_THAT(removed("neighbourhood_cleaning"), ElementsAre(3, 4, 5, 7));
  EXPECT_THAT(removed("near_miss"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(removed("near_miss(version=2)"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(removed("near_miss(version=3)"), ElementsAre(0, 1, 2, 7));
  EXPECT_THAT(removed("enn(kind_sel=mode)"), ElementsAre(7));
  EXPECT_THAT(WarningsOf(RunSteps(table, "enn")), ElementsAre("heavy_cleaning:a"));
}

}  // namespace
}  // namespace isoclass::test
