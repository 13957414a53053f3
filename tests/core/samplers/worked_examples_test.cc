// Class counts from published tutorials.

#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using testing::ElementsAre;

ClassCounts After(size_t majority, size_t minority, const std::string& steps) {
  return RunSteps(FloatTable(majority, minority, 2), steps).report.after();
}

TEST(WorkedExamples, PlainSamplers) {
  EXPECT_THAT(After(800, 200, "random_over"), ElementsAre(800, 800));
  EXPECT_THAT(After(800, 200, "smote"), ElementsAre(800, 800));
  EXPECT_THAT(After(9844, 156, "random_over(sampling_strategy=0.5)"), ElementsAre(9844, 4922));
  EXPECT_THAT(After(9844, 4922, "random_under(sampling_strategy=0.8)"), ElementsAre(6152, 4922));
  EXPECT_THAT(After(98, 2, "random_over"), ElementsAre(98, 98));
  EXPECT_THAT(After(98, 2, "random_under"), ElementsAre(2, 2));
  EXPECT_THAT(After(980, 20, "smote(sampling_strategy={b:300})"), ElementsAre(980, 300));
}

// The size of each of eight far-apart clusters after cluster_over: six of "a", then two of "b".
std::vector<size_t> ClusterSizesAfter(const std::string& options) {
  std::array<std::vector<double>, 2> classes;
  for (size_t cluster = 0; const size_t size : {150, 120, 230, 200, 150, 130, 8, 12}) {
    for (size_t i = 0; i < size; ++i)
      classes[cluster / 6].push_back(static_cast<double>((1'000'000 * cluster) + i));
    ++cluster;
  }
  const Output output = RunSteps(TwoClasses(classes[0], classes[1]),
                                 "cluster_over(n_clusters={a:6,b:2}" + options + ")");
  std::vector<size_t> sizes(8);
  for (size_t row = 0; row < output.table.rows; ++row)
    ++sizes[static_cast<size_t>(NumberAt(output.table, "x", row) / 1e6)];
  return sizes;
}

TEST(WorkedExamples, ClusterOver) {
  EXPECT_THAT(ClusterSizesAfter(""), ElementsAre(230, 230, 230, 230, 230, 230, 690, 690));
  EXPECT_THAT(ClusterSizesAfter(",equalize_majority=false"),
              ElementsAre(150, 120, 230, 200, 150, 130, 490, 490));
  EXPECT_THAT(ClusterSizesAfter(",cluster_size={a:170,b:250}"),
              ElementsAre(170, 170, 170, 170, 170, 170, 250, 250));
  EXPECT_THAT(ClusterSizesAfter(",equalize_majority=false,sampling_strategy={a:1070}"),
              ElementsAre(160, 160, 230, 200, 160, 160, 8, 12));
}

}  // namespace
}  // namespace isoclass::test
