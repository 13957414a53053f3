#include "core/models/trees.h"

#include <algorithm>
#include <map>

#include "gmock/gmock.h"

namespace isoclass::test {
namespace {

// Two numbers with many ties and a category, whose labels are noisy.
Dataset Noisy(size_t rows, ClassId classes) {
  Dataset data{.features = {.rows = rows}};
  for (const char* name : {"a", "b", "kind"}) {
    data.features.columns.push_back(
        Column::Allocate({.name = name, .categorical = name[0] == 'k'}, rows, /*nullable=*/false));
  }
  Random random(rows);
  for (size_t row = 0; row < rows; ++row) {
    const std::array<size_t, 3> cells = {random.Below(12), random.Below(12), random.Below(5)};
    for (size_t j = 0; j < cells.size(); ++j) {
      data.features.columns[j].mutable_values<double>()[row] = static_cast<double>(cells[j]);
    }
    const size_t rule = (cells[0] > 5 ? 1 : 0) + (cells[2] % 2);
    data.labels.push_back((random.Below(10) == 0 ? random.Below(classes) : rule) % classes);
  }
  return data;
}

Metric MetricOf(const Dataset& data) { return Metric::Fit(data, Scale::kNone).value(); }

// Only equal rows cannot be told apart, so they alone share a leaf that is not pure.
TEST(Trees, EndInTheLeavesThatGroupingEqualRowsGives) {
  for (const ClassId classes : {2, 7}) {
    const Dataset data = Noisy(3000, classes);
    const std::vector<RowId> all = AllRows(data.rows());
    const auto key = [&](RowId row) {
      std::string text;
      for (const Column& column : data.features.columns) text += column.Text(row) + ",";
      return text;
    };
    std::map<std::string, std::vector<ClassId>> equals;
    for (const RowId row : all) equals[key(row)].push_back(data.labels[row]);

    std::vector<RowId> answered;
    TreeData(MetricOf(data), data).Grow({all, all}, Monitor(), [&](RowId row, Leafmates mates) {
      answered.push_back(row);
      const std::vector<ClassId>& labels = equals[key(row)];
      const size_t own = std::ranges::count(labels, data.labels[row]);
      EXPECT_EQ(mates.of_its_class * labels.size(), own * mates.all);
      EXPECT_GE(std::ranges::count(labels, mates.commonest), own);
    });
    std::ranges::sort(answered);
    EXPECT_EQ(answered, all);
  }
}

TEST(Trees, OfAForestDifferAndTogetherFindTheRule) {
  const Dataset data = Noisy(12'000, 3);
  const TreeData trees(MetricOf(data), data);
  const std::vector<RowId> all = AllRows(data.rows());
  const std::span<const RowId> queries = std::span(all).first(1000);
  std::vector<int> votes(queries.size());
  for (uint64_t seed = 0; seed < 25; ++seed) {
    trees.Grow({std::span(all).subspan(1000), queries, Random(seed)}, Monitor(),
               [&](RowId row, Leafmates mates) {
                 votes[row] += mates.commonest == data.labels[row] ? 1 : 0;
               });
  }
  // Noise changes one label in fifteen.
  EXPECT_NEAR(std::ranges::count_if(votes, [](int count) { return count > 12; }), 933, 25);
  EXPECT_GT(std::ranges::count_if(votes, [](int count) { return count % 25 != 0; }), 20);
}

}  // namespace
}  // namespace isoclass::test
