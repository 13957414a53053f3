// A step on excerpts of a table gives what it gives on the whole.

#include "core/pipeline/excerpt.h"

#include <algorithm>

#include "core/pipeline/labelled_table.h"
#include "core/pipeline/nearest.h"
#include "core/pipeline/resample.h"
#include "core/samplers/catalogue.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using testing::HasSubstr;

class Excerpts : public testing::Test {
 protected:
  Excerpts() {
    whole_.labels = input_.classes.names();
    whole_.sizes = whole_.original_sizes = input_.sizes;
    for (const Moments& moments : MomentsOf(input_.data.features)) {
      whole_.summaries.push_back({moments, moments.count < table_.rows});
    }
  }

  StepPlan PlanFor(const Job& job, const ClassCounts& losses = {}) {
    return PlanStep(table_.Take(std::vector<RowId>{0}), job, whole_, losses, monitor_).value();
  }

  std::vector<RowId> RowsOf(const std::vector<ClassId>& classes) const {
    return RowsWhere(table_.rows, [&](RowId row) {
      return std::ranges::count(classes, input_.data.labels[row]);
    });
  }

  std::vector<RowId> WithNearest(std::vector<RowId> rows, size_t k) {
    if (k == 0) return rows;
    const Matches nearest = FindNearest(table_, {.k = k}, monitor_).value();
    for (const RowId row : std::vector(rows)) {
      for (const Match& match : nearest[row]) rows.push_back(match.row);
    }
    SortDistinct(rows);
    return rows;
  }

  absl::Status TryToGrow(const std::vector<RowId>& rows, const std::string& steps = "smote") {
    return Resample(table_.Take(rows), {.steps = steps}, monitor_, {}, {.whole = whole_}).status();
  }

  const Table table_ = MixedTable({3000, 60, 25});
  const LabelledTable input_ = LabelledTable::Of(table_, kMaxClasses).value();
  Whole whole_{.step = 0};
  Monitor monitor_;
};

std::vector<std::string> Growers() {
  std::vector<std::string> steps = {"borderline_smote(kind=2,k_neighbors=12)", "gmm(fit_on=class)",
                                    "random_over(shrinkage=1)",
                                    "adasyn(sampling_strategy=minority)"};
  for (const Method& method : Catalogue()) {
    if (method.division.way == Way::kGrow && method.name != "gmm") steps.push_back(method.name);
    EXPECT_TRUE(!method.reads_only_targets || method.division.way == Way::kGrow) << method.name;
  }
  return steps;
}

TEST_F(Excerpts, GrowAnySliceOfTheSameRows) {
  for (const std::string& steps : Growers()) {
    SCOPED_TRACE(steps);
    const Job job{.steps = steps, .seed = 3};
    const Output all = RunJob(table_, job);
    const StepPlan plan = PlanFor(job);
    const std::vector<RowId> rows = WithNearest(RowsOf(plan.targets), plan.neighbors);
    ASSERT_LT(rows.size(), table_.rows / 2);
    const RowRange range{.first = 2900, .count = 200};
    const Output slice = ResampleInProcess(table_.Take(rows), job, Shape::kChangesOnly, monitor_,
                                           nullptr, {whole_, range})
                             .value();
    ASSERT_EQ(slice.added_rows, std::min(range.count, all.added_rows - range.first));
    EXPECT_EQ(slice.report.after(), all.report.after());
    EXPECT_EQ(WarningsOf(slice), WarningsOf(all));
    for (size_t i = 0; i < slice.added_rows; ++i) {
      const size_t place = all.first_added() + range.first + i;
      ASSERT_EQ(RowText(slice.table, i), RowText(all.table, place));
      ASSERT_EQ(rows[slice.lineage.parent[i]], all.lineage.parent[place]);
    }
  }
}

TEST_F(Excerpts, CondemnTheSameRows) {
  for (const char* steps : {"enn", "enn(kind_sel=mode,sampling_strategy=all)", "tomek_links"}) {
    SCOPED_TRACE(steps);
    const Job job{.steps = steps};
    const StepPlan plan = PlanFor(job);
    std::vector<RowId> condemned;
    ClassCounts losses(3);
    for (const RowId residue : AllRows(20)) {
      std::vector<RowId> rows = WithNearest(
          RowsWhere(table_.rows, [&](RowId row) { return row % 20 == residue; }), plan.neighbors);
      if (plan.mutual) rows = WithNearest(rows, 1);
      const Scores scores = ScoreRows(table_.Take(rows), job, whole_, monitor_).value();
      for (const RowId row : Pick(rows, scores.rows)) {
        if (row % 20 != residue) continue;
        condemned.push_back(row);
        ++losses[input_.data.labels[row]];
      }
    }
    const ClassCounts after = PlanFor(job, losses).sizes_after;
    std::erase_if(condemned, [&](RowId row) {
      return after[input_.data.labels[row]] == input_.sizes[input_.data.labels[row]];
    });
    std::ranges::sort(condemned);
    const Output all = RunJob(table_, job);
    EXPECT_FALSE(condemned.empty());
    EXPECT_EQ(condemned, RemovedRows(table_, all));
    EXPECT_EQ(after, all.report.after());
  }
}

TEST_F(Excerpts, ARangePastTheEndIsEmpty) {
  const Part part{.added = RowRange{.first = ~size_t{0}, .count = ~size_t{0}}};
  EXPECT_EQ(Resample(table_, {}, monitor_, {}, part)->added_rows(), 0);
}

TEST_F(Excerpts, RefuseByNameWhatNeedsEveryRow) {
  const auto message = [&](const std::string& steps) {
    return std::string(PlanStep(table_, {.steps = steps}, {}, {}, monitor_).status().message());
  };
  EXPECT_THAT(message("smote,cnn"), HasSubstr("cnn (step 2 of 2) has to see every row at once;"));
  EXPECT_THAT(message("near_miss(version=3)"), HasSubstr("unless version is 1 or 2"));
  EXPECT_THAT(message("smote_ipf"), HasSubstr("ipf (step 2 of 2)"));
}

TEST_F(Excerpts, RefuseAMinorityThatCannotFitBeforeItIsGathered) {
  whole_.sizes = {2'000'000'000, 50'000'000, 7};
  const Limits small{.reserve = [](size_t bytes) {
    return bytes < 1 << 30 ? absl::OkStatus() : absl::ResourceExhaustedError("1 GiB is the limit");
  }};
  EXPECT_THAT(PlanStep(table_, {}, whole_, {}, monitor_, small).status().message(),
              HasSubstr("the 50000007 minority rows that it needs in one place, of 2050000007"));
}

TEST_F(Excerpts, MustAgreeWithTheWhole) {
  std::vector<RowId> rows = RowsOf({1, 2});
  ASSERT_TRUE(TryToGrow(rows).ok());
  EXPECT_THAT(TryToGrow(rows, "enn").message(), HasSubstr("does not grow"));
  EXPECT_THAT(TryToGrow(rows, "adasyn(n_neighbors=99)").message(), HasSubstr("cannot hold the 99"));
  EXPECT_THAT(TryToGrow(RowsOf({1})).message(), HasSubstr("has 0 rows of class 'c'"));

  const Whole right = whole_;
  const auto with = [&](const auto& change) {
    change(whole_ = right);
    return std::string(TryToGrow(rows).message());
  };
  EXPECT_THAT(with([](Whole& w) { w.step = 1; }), HasSubstr("be below 1"));
  EXPECT_THAT(with([](Whole& w) { w.step.reset(); }), HasSubstr("need a step"));
  EXPECT_THAT(with([](Whole& w) { w.sizes.pop_back(); }), HasSubstr("3 classes, but 2 sizes"));
  EXPECT_THAT(with([](Whole& w) { w.sizes[0] = kMaxRows + 1; }), HasSubstr("the limit is"));
  EXPECT_THAT(with([](Whole& w) { w.labels[2] = "z"; }), HasSubstr("'c' is not listed"));
  EXPECT_THAT(with([](Whole& w) { w.labels[0] = "b"; }), HasSubstr("listed twice"));
  EXPECT_THAT(with([](Whole& w) { w.summaries.pop_back(); }), HasSubstr("summaries"));
  for (const double variance : {-1.0, 1e-300, std::nan("")}) {
    EXPECT_THAT(with([&](Whole& w) { w.summaries[0].moments.variance = variance; }),
                HasSubstr("cannot be measured"));
  }
}

TEST(FindNearest, EqualsANaiveSearch) {
  const Table table = MixedTable({300, 60, 25});
  const LabelledTable input = LabelledTable::Of(table, kMaxClasses).value();
  const Metric metric = Metric::Fit(input.data, Scale::kStandard).value();
  const Points points = metric.Load(input.data.features, AllRows(table.rows));
  Monitor monitor;
  const Matches found = FindNearest(table, {.k = 4}, monitor).value();
  for (const RowId query : AllRows(table.rows)) {
    std::vector<RowId> others = RowsWhere(table.rows, [&](RowId row) { return row != query; });
    std::ranges::stable_sort(others, {}, [&](RowId row) {
      return std::pair(metric.Between(points[query], points[row]),
                       input.data.labels[row] != input.data.labels[query]);
    });
    for (size_t i = 0; i < found.k; ++i) {
      ASSERT_EQ(found[query][i].row, others[i]);
      ASSERT_EQ(found[query][i].distance, metric.Between(points[query], points[others[i]]));
    }
  }
}

TEST(FindNearest, MeasuresQueriesByTheRowsThatAnswer) {
  const double null = std::nan("");
  const Table table{{Doubles("x", {0, 2, 3, 1e60, null}), Doubles("same", {1, 1, 4, 1, 1})}, 5};
  Monitor monitor;
  const Matches scaled = FindNearest(table, {.k = 9, .query_rows = 3}, monitor).value();
  ASSERT_EQ(scaled.k, 2);
  EXPECT_EQ(scaled[0][0].distance, 1);
  EXPECT_EQ(scaled[1][0].distance, 1e60 * 1e60);
  EXPECT_EQ(scaled[2][0].distance, 2) << "from the mean, and one more for the null";
  const Matches raw =
      FindNearest(table, {.k = 1, .query_rows = 3, .scale = Scale::kNone}, monitor).value();
  EXPECT_EQ(raw[0][0].distance, 1 + 9);
  EXPECT_THAT(FindNearest(table, {.query_rows = 5}, monitor).status().message(),
              HasSubstr("none is left"));
  EXPECT_THAT(FindNearest(table, {.k = 0}, monitor).status().message(), HasSubstr("k must be"));
}

}  // namespace
}  // namespace isoclass::test
