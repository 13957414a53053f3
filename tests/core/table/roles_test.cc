#include "core/table/roles.h"

#include "tests/support/matchers.h"

namespace isoclass::test {
namespace {

RoleChoice RoleOf(const ColumnProfile& column, RoleOptions options = {}) {
  options.label = "y";
  const std::vector<ColumnProfile> columns = {
      column, {"y", ColumnKind::kBool}, {"other", ColumnKind::kFloat}};
  return ChooseRoles(columns, options).value().front();
}

TEST(Roles, KeysAreKnownByTheLastWordOfTheirName) {
  for (const char* name :
       {"id", "ID", "user_id", "customerId", "customerID", "order uuid", "event-ts",
        "view__event_timestamp", "", "Unnamed: 0", "__index_level_0__"}) {
    EXPECT_EQ(RoleOf({name, ColumnKind::kInteger}).usage, Usage::kCarried) << name;
  }
  for (const char* name : {"paid", "VALID", "counts", "id_count", "Grid", "éid"}) {
    EXPECT_EQ(RoleOf({name, ColumnKind::kInteger}).usage, Usage::kNumeric) << name;
  }
}

TEST(Roles, TheClosestSpellingOfANameWins) {
  const std::vector<std::string> names = {"Is Fraud", "a_b", "AB ", "x y", "x_y"};
  EXPECT_EQ(FindColumn(names, "is_fraud").value(), 0);
  EXPECT_EQ(FindColumn(names, "ab").value(), 2);
  EXPECT_THAT(FindColumn(names, "xy").status().message(), testing::HasSubstr("2 columns"));
}

TEST(Roles, KindsAndDistinctValuesDecideTheRest) {
  EXPECT_EQ(RoleOf({"c", ColumnKind::kTime}).usage, Usage::kCarried);
  EXPECT_EQ(RoleOf({"c", ColumnKind::kOther}).usage, Usage::kCarried);
  EXPECT_EQ(RoleOf({"c", ColumnKind::kBool}).usage, Usage::kCategorical);
  EXPECT_EQ(RoleOf({"c", ColumnKind::kText, 100, 91}).usage, Usage::kCarried);
  EXPECT_EQ(RoleOf({"c", ColumnKind::kText, 100, 90}).usage, Usage::kCategorical);
  EXPECT_EQ(RoleOf({"c", ColumnKind::kText, 99, 99}).usage, Usage::kCategorical);
  EXPECT_TRUE(RoleOf({"c", ColumnKind::kInteger, 100, 100}).looks_like_id);
  EXPECT_FALSE(RoleOf({"c", ColumnKind::kInteger, 100, 99}).looks_like_id);
  EXPECT_FALSE(RoleOf({"c", ColumnKind::kInteger, 99, 99}).looks_like_id);
}

TEST(Roles, OptionsOverrideTheGuesses) {
  const ColumnProfile key{"Zone_ID ", ColumnKind::kInteger, 100, 100};
  EXPECT_EQ(RoleOf(key, {.features = {"zone_id"}}).usage, Usage::kNumeric);
  EXPECT_FALSE(RoleOf(key, {.features = {"zone_id"}}).looks_like_id);
  EXPECT_EQ(RoleOf(key, {.categorical = {"zone_id"}}).usage, Usage::kCategorical);
  EXPECT_EQ(RoleOf(key, {.group = "zone_id"}).usage, Usage::kGroup);
  EXPECT_EQ(RoleOf({"c", ColumnKind::kFloat}, {.carry = {"c"}}).usage, Usage::kCarried);
  EXPECT_EQ(RoleOf({"c", ColumnKind::kFloat}, {.features = {"other"}}).usage, Usage::kCarried);
}

TEST(Roles, MistakesInOptionsAreNamed) {
  const std::vector<ColumnProfile> columns = {{"target", ColumnKind::kBool},
                                              {"ab", ColumnKind::kFloat},
                                              {"AB", ColumnKind::kFloat},
                                              {"list", ColumnKind::kOther}};
  const auto choose = [&](const RoleOptions& options) { return ChooseRoles(columns, options); };
  EXPECT_TRUE(Fails(choose({.label = "targt"}),
                    "label: no column is named 'targt'; did you mean 'target'?"));
  EXPECT_TRUE(Fails(choose({.label = "Ab"}), "2 columns are named 'Ab'"));
  EXPECT_TRUE(choose({.label = "AB"}).ok());
  EXPECT_TRUE(Fails(choose({.label = "target", .carry = {"target"}}), "can be only one of"));
  EXPECT_TRUE(Fails(choose({.label = "target", .features = {"list"}}), "cannot be a feature"));
}

}  // namespace
}  // namespace isoclass::test
