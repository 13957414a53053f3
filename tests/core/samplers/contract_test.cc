// What every method in the catalogue must do.

#include <algorithm>
#include <cmath>
#include <set>

#include "core/pipeline/resample.h"
#include "core/samplers/catalogue.h"
#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/task_arena.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

// Every method with its defaults, then other settings and chains.
std::vector<std::string> Pipelines() {
  std::vector<std::string> pipelines;
  for (const Method& method : Catalogue()) pipelines.push_back(method.name);
  pipelines.insert(
      pipelines.end(),
      {"random_over(shrinkage=2)", "borderline_smote(kind=2)", "enn(kind_sel=mode)",
       "random_under(replacement=true)", "near_miss(version=2)", "near_miss(version=3)",
       "cluster_centroids(voting=hard)", "cnn(n_neighbors=4,n_start=2)", "soa(base=adasyn)",
       "gmm(fit_on=class,covariance=full)", "crossover(mode=two,knn_filter=true)",
       "polynom_fit_smote(topology=mesh)",
       "kmeans_smote(n_clusters=20,cluster_balance_threshold=0.1)",
       "tomek_links,smote(sampling_strategy=0.5),adasyn,enn,random_over"});
  return pipelines;
}

void ExpectRealRowsFirst(const Table& input, const Output& output) {
  EXPECT_TRUE(std::ranges::adjacent_find(output.kept, std::greater_equal()) == output.kept.end());
  ASSERT_EQ(output.first_added(), output.kept.size());
  for (size_t row = 0; row < output.kept.size(); ++row) {
    ASSERT_EQ(RowText(output.table, row), RowText(input, output.kept[row]));
    ASSERT_EQ(output.lineage.parent[row], output.kept[row]);
    ASSERT_EQ(output.lineage.partner[row], kNoRow);
  }
}

void ExpectAddedRowsFollowTheirParents(const Table& input, const Output& output) {
  for (size_t row = output.first_added(); row < output.table.rows; ++row) {
    const RowId parent = output.lineage.parent[row];
    ASSERT_TRUE(parent >= 0 && std::cmp_less(parent, input.rows));
    const RowId partner = output.lineage.partner[row];
    ASSERT_TRUE(partner >= kNoRow && std::cmp_less(partner, input.rows));
    for (size_t j = 0; j < input.columns.size(); ++j) {
      const Column& column = output.table.columns[j];
      ASSERT_EQ(column.IsNull(row), input.columns[j].IsNull(parent)) << column.name();
      if (column.field().role != Role::kFeature) {
        ASSERT_EQ(column.Text(row), input.columns[j].Text(parent));
      } else if (!column.IsNull(row)) {
        ASSERT_TRUE(std::isfinite(NumberAt(output.table, column.name(), row)));
      }
    }
  }
}

void ExpectContract(const Table& input, const Output& output) {
  ExpectRealRowsFirst(input, output);
  ExpectAddedRowsFollowTheirParents(input, output);
  Counts before;
  Counts after;
  for (size_t c = 0; c < output.report.classes.size(); ++c) {
    before[output.report.classes[c]] = output.report.before()[c];
    after[output.report.classes[c]] = output.report.after()[c];
  }
  EXPECT_EQ(CountsOf(input), before);
  EXPECT_EQ(CountsOf(output.table), after) << "also fails if a class has vanished";
}

class Contract : public testing::TestWithParam<std::string> {
 protected:
  static Job TheJob() { return {.steps = GetParam(), .seed = 7}; }

  const Table table_ = MixedTable({400, 90, 40});
};

TEST_P(Contract, KeepsRealRowsAndTracesAddedOnes) {
  const Output output = RunJob(table_, TheJob());
  ExpectContract(table_, output);
  EXPECT_NE(CountsOf(output.table), CountsOf(table_));
}

TEST_P(Contract, MakesNoNewCategories) {
  const Output output = RunJob(table_, TheJob());
  const std::map<std::string, std::set<std::string>> known = {
      {"flag", {"true", "false"}},
      {"zone", {"0", "1000", "2000"}},
      {"colour", {"red", "", "grün", "null"}}};
  for (const auto& [name, values] : known) {
    for (size_t row = 0; row < output.table.rows; ++row) {
      ASSERT_TRUE(values.contains(ColumnNamed(output.table, name).Text(row))) << name;
    }
  }
}

TEST_P(Contract, GivesTheSameRowsAtAnyThreadCount) {
  const Table large = MixedTable({4500, 700, 100});
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 5);
  const auto run_on = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return OutputText(RunJob(large, TheJob())); });
  };
  EXPECT_TRUE(run_on(1) == run_on(5));
}

TEST_P(Contract, MakesTheSameRowsInAnySlices) {
  const Output whole = RunJob(table_, TheJob());
  Monitor monitor;
  const Resampling lazy = Resample(table_, TheJob(), monitor).value();
  Output sliced = Output::Begin(table_, lazy.keep(), lazy.added_rows(), Shape::kWholeTable).value();
  for (size_t end = lazy.added_rows(); end > 0;) {
    const size_t count = std::min<size_t>(end, 37);
    end -= count;
    lazy.WriteAdded(end, count, sliced.table, sliced.lineage, sliced.first_added() + end);
  }
  EXPECT_EQ(OutputText(sliced), OutputText(whole));
}

TEST_P(Contract, IgnoresTheLayoutInMemory) {
  for (const bool nulls : {false, true}) {
    std::array<Table, 2> tables = {FloatTable(700, 150, 5, /*row_major=*/true, nulls),
                                   FloatTable(700, 150, 5, /*row_major=*/false, nulls)};
    for (Table& table : tables)
      table.columns.push_back(Column::OfStrings({"kind"}, Texts(850, "k")));
    const Output matrix = RunJob(tables[0], TheJob());
    EXPECT_EQ(matrix.table.MatrixWidth(), 5);
    EXPECT_EQ(OutputText(matrix), OutputText(RunJob(tables[1], TheJob())));
  }
}

TEST_P(Contract, IgnoresTheOrderOfADictionary) {
  Table reordered = table_.Take(AllRows(table_.rows));
  Column& colour = *std::ranges::find(reordered.columns, "colour", &Column::name);
  const Dictionary words = colour.dictionary();
  colour.set_dictionary(std::make_shared<Dictionary>(words.rbegin(), words.rend()));
  for (int32_t& code : std::span(colour.mutable_values<int32_t>(), reordered.rows)) code = 2 - code;
  EXPECT_EQ(OutputText(RunJob(reordered, TheJob())), OutputText(RunJob(table_, TheJob())));
}

TEST_P(Contract, TreatsEachGroupAsATableOfItsOwn) {
  std::vector<int32_t> folds(table_.rows);
  std::array<std::vector<RowId>, 2> members;
  for (const RowId row : AllRows(table_.rows)) members[folds[row] = row % 2].push_back(row);
  Table grouped = table_;
  grouped.columns.push_back(Numbers({"fold", Type::kInt32, Role::kGroup}, folds));
  Output together = RunJob(grouped, TheJob());
  ExpectContract(grouped, together);
  together.table.columns.pop_back();

  std::vector<std::vector<std::string>> apart;
  for (const std::vector<RowId>& rows : members) {
    Output output = RunJob(table_.Take(rows), TheJob());
    for (std::vector<RowId>* indices : {&output.lineage.parent, &output.lineage.partner}) {
      for (RowId& row : *indices) row = row == kNoRow ? kNoRow : rows[row];
    }
    std::ranges::move(OutputText(output), std::back_inserter(apart));
  }
  std::vector<std::vector<std::string>> all = OutputText(together);
  std::ranges::sort(all);
  std::ranges::sort(apart);
  EXPECT_EQ(all, apart);
}

TEST_P(Contract, CopesWithDegenerateTables) {
  std::vector<Table> tables = {MixedTable({1, 1}), MixedTable({30, 1}), MixedTable({30, 2, 1}),
                               MixedTable({3, 2}), MixedTable({20, 20})};
  std::vector<size_t> many(100, 3);
  many.front() = 12;
  tables.push_back(MixedTable(many));
  Table all_equal = MixedTable({30, 8});
  const Column labels = all_equal.columns.back();
  all_equal = all_equal.Take(std::vector<RowId>(all_equal.rows, 0));
  all_equal.columns.back() = labels;
  tables.push_back(all_equal);
  for (const Table& table : tables) {
    SCOPED_TRACE(testing::PrintToString(CountsOf(table)));
    const absl::StatusOr<Output> output = TryJob(table, TheJob());
    if (GetParam() == "instance_hardness" && !output.ok()) {
      EXPECT_TRUE(Fails(output, "has one row, and cross-validation needs two"));
    } else {
      ASSERT_TRUE(output.ok()) << output.status();
      ExpectContract(table, *output);
    }
  }
}

TEST_P(Contract, CopesWithOneColumnAndWithFarMoreColumnsThanRows) {
  if (GetParam() == "smote_nc" || GetParam().starts_with("crossover")) return;
  Table singular = FloatTable(40, 9, 2);
  singular.columns.push_back(Column::View({"again"}, singular.columns.front().bytes()));
  Table only_categories{
      {ColumnNamed(table_, "flag"), ColumnNamed(table_, "colour"), ColumnNamed(table_, "label")},
      table_.rows};
  for (const Table& table :
       {FloatTable(40, 9, 1), FloatTable(20, 7, 150), singular, only_categories}) {
    SCOPED_TRACE(table.columns.size());
    ExpectContract(table, RunJob(table, TheJob()));
  }
}

TEST_P(Contract, RefusesInfinityUnlessItOnlyCopiesOrDrops) {
  Table table = table_.Take(AllRows(table_.rows));
  table.columns.front().mutable_values<double>()[17] = -HUGE_VAL;
  const absl::StatusOr<Output> output = TryJob(table, TheJob());
  if (GetParam() == "random_over" || GetParam().starts_with("random_under")) {
    EXPECT_TRUE(output.ok());
  } else {
    EXPECT_TRUE(Fails(output, "row 17 of column 'wide' is -inf"));
  }
}

TEST_P(Contract, StopsWhenCancelled) {
  std::stop_source stop;
  stop.request_stop();
  Monitor monitor(stop.get_token());
  EXPECT_TRUE(Fails(Resample(table_, TheJob(), monitor), "", absl::StatusCode::kCancelled));
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Contract, testing::ValuesIn(Pipelines()),
                         [](const auto& steps) {
                           std::string name = steps.param;
                           std::ranges::replace_if(
                               name, [](char c) { return std::isalnum(c) == 0; }, '_');
                           return name;
                         });

TEST(Catalogue, OverAndUnderSamplersMeetTheirCountsExactly) {
  const Table table = MixedTable({400, 90, 40});
  for (const Method& method : Catalogue()) {
    if (method.run == nullptr || method.direction == Direction::kClean || method.sets_own_sizes)
      continue;
    SCOPED_TRACE(method.name);
    const bool over = method.direction == Direction::kOver;
    const size_t even = over ? 400 : 40;
    EXPECT_EQ(CountsOf(RunSteps(table, method.name).table),
              (Counts{{"a", even}, {"b", even}, {"c", even}}));
    const size_t size = over ? 133 : 33;
    const std::string steps = method.name + "(sampling_strategy={b:" + std::to_string(size) + "})";
    EXPECT_EQ(CountsOf(RunSteps(table, steps).table), (Counts{{"a", 400}, {"b", size}, {"c", 40}}));
  }
}

TEST(Catalogue, EveryDefaultIsAValidArgument) {
  for (const Method& method : Catalogue()) {
    Values defaults;
    for (const Parameter& parameter : method.parameters) {
      defaults[parameter.name] = parameter.default_value;
    }
    EXPECT_TRUE(Arguments::Bind(method.parameters, defaults).ok()) << method.name;
    EXPECT_NE(method.run == nullptr, method.expand == nullptr) << method.name;
  }
}

}  // namespace
}  // namespace isoclass::test
