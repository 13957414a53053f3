#include <algorithm>

#include "core/job/random.h"
#include "core/pipeline/plan.h"
#include "core/pipeline/resample.h"
#include "core/pipeline/step_syntax.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using testing::ElementsAre;

// The class sizes after running `steps` on classes of these sizes.
ClassCounts After(const std::vector<size_t>& sizes, const std::string& steps) {
  return RunSteps(MixedTable(sizes), steps).report.after();
}

std::string With(const std::string& method, const std::string& strategy) {
  return method + "(sampling_strategy=" + strategy + ")";
}

TEST(StepSyntax, ReadsEveryForm) {
  const std::vector<Step> steps =
      ParseSteps(
          R"( smote ( k_neighbors = 3, sampling_strategy=0.5 ), enn(sampling_strategy=[<=50K, 'a,\'b']),
                    x(sampling_strategy={ok: 5e3, "":0,}, w={1:2.5}, m=all), y(sampling_strategy=not minority), z())")
          .value();
  ASSERT_EQ(steps.size(), 5);
  EXPECT_EQ(steps[0].method, "smote");
  EXPECT_EQ(steps[0].parameters, (Values{{"k_neighbors", 3.0}}));
  EXPECT_EQ(steps[0].strategy, Strategy(0.5));
  EXPECT_EQ(steps[1].strategy, Strategy(ClassList{"<=50K", "a,'b"}));
  EXPECT_EQ(steps[2].strategy, Strategy(ClassSizes{{"ok", 5000}, {"", 0}}));
  EXPECT_EQ(steps[2].parameters, (Values{{"w", ClassNumbers{{"1", 2.5}}}, {"m", "all"}}));
  EXPECT_EQ(steps[3].strategy, Strategy(NamedStrategy::kNotMinority));
}

TEST(Plan, NamesTheCauseAndThePlaceOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"", "expected a method at character 1"},
      {"smote,", "expected a method at character 7"},
      {"smote enn", "expected ',' or the end at character 7"},
      {"smote(k_neighbors=3", "expected ',' or ')' at character 20"},
      {"smote(3)", "expected '='"},
      {"smote(k_neighbors=3,k_neighbors=4)", "'k_neighbors' is given twice"},
      {"enn(sampling_strategy=['a)", "a closing quote"},
      {"smoot", "no method 'smoot'; did you mean 'smote'?"},
      {"smote(k_neighbours=3)",
       "smote: there is no parameter 'k_neighbours'; did you mean 'k_neighbors'?"},
      {"smote(k_neighbors=0)", "k_neighbors must be an integer from 1 to 10000, not '0'"},
      {"smote(k_neighbors=2.5)", "must be an integer"},
      {"smote(k_neighbors=nan)", "must be an integer"},
      {"smote(k_neighbors=none)", "must be an integer"},
      {"smote_enn(kind_sel=most)", "smote_enn: kind_sel must be all or mode"},
      {"random_over(shrinkage={a:-1})", "must be a number from 0"},
      {With("smote", "majority"), "does not apply to an over-sampler"},
      {With("enn", "minority"), "applies only to over-samplers"},
      {With("random_under", "minority"), "applies only to over-samplers"},
      {With("smote", "minorty"), "did you mean 'minority'?"},
      {With("smote", "1.5"), "above 0 and at most 1"},
      {With("smote", "0"), "above 0 and at most 1"},
      {With("smote", "[a]"), "only to cleaners"},
      {With("smote", "{a:-1}"), "must be from 0 to"},
      {With("smote", "{a:1e12}"), "must be from 0 to"},
      {With("smote", "{a:0.5}"), "must be a number of rows"},
      {With("enn", "0.5"), "a cleaner has no target size"},
      {With("enn", "{a:5}"), "a cleaner has no target size"}};
  for (const auto& [steps, message] : mistakes)
    EXPECT_TRUE(Fails(MakePlan({.steps = steps}), message));
}

TEST(Plan, AnswersAnyTextWithAPlanOrAnError) {
  const std::string valid =
      "smote(k_neighbors=3,sampling_strategy={'a':5}),enn(sampling_strategy=[a])";
  const std::string_view symbols = "(){}[],:='\"\\ 0e-\xff";
  Random random(5);
  size_t refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = valid.substr(0, 1 + random.Below(2 * valid.size()));
    text[random.Below(text.size())] = symbols[random.Below(symbols.size())];
    const absl::Status status = MakePlan({.steps = text}).status();
    ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status)) << text;
    refused += status.ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 10'000);
}

TEST(Strategy, NamesChooseClassesBySize) {
  const std::vector<size_t> sizes = {20, 50, 10, 30};
  const auto over = [&](const char* name) { return After(sizes, With("random_over", name)); };
  const auto under = [&](const char* name) { return After(sizes, With("random_under", name)); };
  EXPECT_THAT(over("auto"), ElementsAre(50, 50, 50, 50));
  EXPECT_THAT(over("minority"), ElementsAre(20, 50, 50, 30));
  EXPECT_THAT(over("not minority"), ElementsAre(50, 50, 10, 50));
  EXPECT_THAT(over("not_majority"), ElementsAre(50, 50, 50, 50));
  EXPECT_THAT(over("all"), ElementsAre(50, 50, 50, 50));
  EXPECT_THAT(under("auto"), ElementsAre(10, 10, 10, 10));
  EXPECT_THAT(under("majority"), ElementsAre(20, 10, 10, 30));
  EXPECT_THAT(under("not majority"), ElementsAre(10, 50, 10, 10));
}

TEST(Strategy, RatiosTruncateAsDoublesDo) {
  EXPECT_THAT(After({100, 10}, With("random_over", "0.29")), ElementsAre(100, 28));
  EXPECT_THAT(After({100, 7}, With("random_under", "0.28")), ElementsAre(24, 7));
  EXPECT_THAT(After({200, 7}, With("random_under", "0.07")), ElementsAre(99, 7));
  EXPECT_THAT(After({100, 10, 60}, With("random_over", "0.5")), ElementsAre(100, 50, 60));
  EXPECT_THAT(After({100, 10, 15}, With("random_under", "0.5")), ElementsAre(20, 10, 15));
  EXPECT_THAT(After({100, 10}, With("random_under", "1e-300")), ElementsAre(100, 10));
  EXPECT_THAT(After({9844, 100}, With("random_over", "0.5") + "," + With("random_under", "0.8")),
              ElementsAre(6152, 4922));
}

TEST(Strategy, SizesMustSuitTheTable) {
  const Table table = MixedTable({30, 10});
  const auto run = [&](const std::string& steps) { return TryJob(table, {.steps = steps}); };
  EXPECT_TRUE(Fails(run(With("smote", "{B:20}")), "no class has the label 'B'; did you mean 'b'?"));
  EXPECT_TRUE(Fails(run(With("enn", "[c]")), "no class has the label 'c'"));
  EXPECT_TRUE(Fails(run(With("smote", "{b:5}")), "class 'b' has 10 rows"));
  EXPECT_TRUE(Fails(run(With("random_under", "{b:11}")), "cannot bring it to 11"));
  EXPECT_TRUE(Fails(run(With("smote", "{b:20,b:30}")), "named twice"));
  EXPECT_TRUE(Fails(run(With("random_over", "{a:2e9,b:2e9}")), "the limit is 2147483647"));
  EXPECT_TRUE(Fails(run("random_over(shrinkage={a:1})"), "no value for class 'b'"));
  EXPECT_THAT(run(With("random_under", "{a:0}"))->report.after(), ElementsAre(0, 10));
  EXPECT_TRUE(Fails(run(With("random_under", "{a:0}") + ",smote"), "fewer than two classes"));
}

TEST(Strategy, TiesGoToTheOriginalSizeAndThenTheLowestLabel) {
  const Output tied = RunSteps(MixedTable({30, 10, 10}), With("random_over", "minority"));
  EXPECT_THAT(tied.report.after(), ElementsAre(30, 30, 10));
  EXPECT_THAT(WarningsOf(tied), ElementsAre("minority_tie:c"));
  // After smote the classes are equal, and enn must still spare the real minority.
  const ClassCounts after = After({300, 60}, "smote,enn");
  EXPECT_LT(after[0], 300);
  EXPECT_EQ(after[1], 300);
}

TEST(Labels, NumbersAndBoolsAreOrderedAndFoundByValue) {
  const Column x = Doubles("x", Range(0, 3));
  const Field label{.name = "label", .role = Role::kLabel};
  const Output floats =
      RunSteps({{x, Numbers<double>(label, {10, 9, -0.0, 0})}, 4}, With("random_over", "{9.0:3}"));
  EXPECT_THAT(floats.report.classes, ElementsAre("0", "9", "10"));
  EXPECT_THAT(floats.report.after(), ElementsAre(2, 3, 1));
  const Column flags = Numbers<uint8_t>({"label", Type::kBool, Role::kLabel}, {1, 0, 0, 0});
  EXPECT_THAT(RunSteps({{x, flags}, 4}, With("random_over", "{True:2}")).report.after(),
              ElementsAre(3, 2));
}

TEST(Labels, ThatLookAlikeAreAWarning) {
  const Table table{{Labels({{"ok", 3}, {"OK", 1}, {" ok.", 1}, {"<5", 1}, {">5", 1}})}, 7};
  EXPECT_THAT(WarningsOf(RunSteps(table, "random_over")),
              ElementsAre("similar_labels:OK", "similar_labels:ok"));
  EXPECT_TRUE(Fails(TryJob(table, {.steps = "random_over", .strict = true}), "' ok.' and 'OK'",
                    absl::StatusCode::kFailedPrecondition));
}

TEST(Labels, MustBeClasses) {
  const auto with_labels = [](std::vector<double> labels) {
    const size_t rows = labels.size();
    return TryJob({{Numbers({.name = "y", .role = Role::kLabel}, std::move(labels))}, rows}, {});
  };
  EXPECT_TRUE(Fails(with_labels({0, 1, NAN}), "row 2 of the label column 'y' is null"));
  EXPECT_TRUE(Fails(with_labels({0, 1.5, 1}), "row 1 of the label column 'y' is 1.5"));
  EXPECT_TRUE(Fails(with_labels({1, 1}), "has only one class"));
  EXPECT_TRUE(Fails(with_labels({}), "no rows"));
  EXPECT_TRUE(Fails(with_labels(Range(0, 10'000)), "10001 classes; the limit is 10000"));
  EXPECT_TRUE(Fails(with_labels({0, 0, 0, 1, 1}), "no feature columns"));
}

TEST(Chains, ACombinationIsItsSteps) {
  const Table table = MixedTable({300, 60});
  EXPECT_EQ(
      OutputText(RunSteps(table, "smote_enn(k_neighbors=2,kind_sel=mode,sampling_strategy=0.7)")),
      OutputText(RunSteps(table,
                          "smote(k_neighbors=2,sampling_strategy=0.7),"
                          "enn(kind_sel=mode,sampling_strategy=all)")));
  const ClassCounts after = After({300, 60}, "smote_tomek");
  EXPECT_EQ(after[0], after[1]);
  EXPECT_LT(after[0], 300);
}

TEST(Chains, LineageLeadsBackThroughEveryStep) {
  // Each class is on a line of its own, where x names the input row.
  const Table table = TwoClasses(Range(0, 99), Range(100, 119));
  const Output output = RunSteps(
      table,
      "random_under(sampling_strategy={a:50,b:10}),smote(sampling_strategy=0.5),random_over");
  EXPECT_EQ(output.added_rows, 40);
  for (size_t row = output.first_added(); row < output.table.rows; ++row) {
    const RowId parent = output.lineage.parent[row];
    const RowId partner = output.lineage.partner[row];
    const RowId other_end = partner == kNoRow ? parent : partner;
    EXPECT_TRUE(std::ranges::binary_search(output.kept, parent));
    EXPECT_TRUE(std::ranges::binary_search(output.kept, other_end));
    EXPECT_GE(NumberAt(output.table, "x", row), std::min(parent, other_end));
    EXPECT_LE(NumberAt(output.table, "x", row), std::max(parent, other_end));
  }
}

TEST(Chains, TheSeedMatters) {
  const Table table = MixedTable({100, 20});
  for (const char* steps : {"smote", "random_over", "random_under"}) {
    EXPECT_NE(OutputText(RunJob(table, {.steps = steps, .seed = 1})),
              OutputText(RunJob(table, {.steps = steps, .seed = 2})));
  }
}

TEST(Chains, RowsBetweenStepsRespectTheMemoryLimit) {
  const Table table = MixedTable({100, 20});
  const std::string many = With("smote", "{b:1e9}");
  Monitor monitor;
  const Limits limits{.reserve = [](size_t bytes) {
    return bytes < (8 << 20) ? absl::OkStatus() : absl::ResourceExhaustedError("over 8 MiB");
  }};
  EXPECT_EQ(Resample(table, {.steps = many}, monitor, limits)->added_rows(), 999'999'980);
  EXPECT_TRUE(Fails(Resample(table, {.steps = many + ",enn"}, monitor, limits),
                    "no room for the steps' working copies: over 8 MiB",
                    absl::StatusCode::kResourceExhausted));
}

TEST(Chains, AUsualPipelineReservesItsMemoryOnce) {
  for (const char* steps : {"smote", "smote_enn", "adasyn,random_under,tomek_links"}) {
    int asked = 0;
    Monitor monitor;
    const Limits limits{.reserve = [&](size_t) {
      ++asked;
      return absl::OkStatus();
    }};
    ASSERT_TRUE(Resample(MixedTable({3000, 400, 50}), {.steps = steps}, monitor, limits).ok());
    EXPECT_EQ(asked, 1) << steps;
  }
}

Table InGroups(Table table, const Texts& groups) {
  table.columns.push_back(Column::OfStrings({.name = "g", .role = Role::kGroup}, groups));
  return table;
}

TEST(Groups, OneWithASingleClassPassesThrough) {
  const Table table =
      InGroups(TwoClasses({1, 2, 3, 4}, {5}), {"x", std::nullopt, std::nullopt, "x", std::nullopt});
  const Output output = RunSteps(table, "random_over");
  EXPECT_EQ(CountsOf(output.table), (Counts{{"a", 4}, {"b", 2}}));
  ASSERT_THAT(WarningsOf(output), ElementsAre("single_class_group:a"));
  EXPECT_EQ(output.report.warnings[0].group, "x");
  EXPECT_TRUE(Fails(TryJob(table, {.steps = "random_over", .strict = true}), "group 'x'",
                    absl::StatusCode::kFailedPrecondition));
}

TEST(Groups, ANamedClassMayBeMissingFromOne) {
  const Table table =
      InGroups({{Doubles("x", Range(0, 3)), Labels({{"a", 2}, {"b", 1}, {"c", 1}})}, 4},
               {"p", "q", "p", "q"});
  const Output output = RunSteps(table, With("random_over", "{c:3}"));
  EXPECT_THAT(output.report.after(), ElementsAre(2, 1, 3));
  EXPECT_THAT(WarningsOf(output), ElementsAre("class_absent:c"));
}

TEST(Groups, ManyWarningsAreCountedRatherThanListed) {
  Texts groups;
  for (int row = 0; row < 3000; ++row) groups.emplace_back(std::to_string(row));
  const Report report = RunSteps(InGroups(MixedTable({2000, 1000}), groups), "smote").report;
  EXPECT_EQ(report.warnings.size(), 50);
  EXPECT_EQ(report.unlisted_warnings, 2950);
}

}  // namespace
}  // namespace isoclass::test
