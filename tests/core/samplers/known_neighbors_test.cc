#include "core/samplers/known_neighbors.h"

#include "core/pipeline/chain.h"
#include "core/pipeline/labelled_table.h"
#include "core/samplers/catalogue.h"
#include "gmock/gmock.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

// The cells of every new row.
std::vector<std::vector<std::string>> NewRowsOf(const LabelledTable& input,
                                                const std::string& steps,
                                                const KnownNeighbors* known) {
  const Job job{.steps = steps};
  const Plan plan = MakePlan(job).value();
  MemoryMeter memory(FitsThisMachine);
  Monitor monitor;
  RowMask keep(input.data.rows());
  const absl::StatusOr<ChainResult> result =
      RunChain(input.data, input.classes,
               {.job = job, .plan = plan, .limits = {}, .memory = memory, .known_neighbors = known},
               monitor, keep);
  if (!result.ok()) return {{std::string(result.status().message())}};
  std::vector<std::vector<std::string>> rows;
  for (const NewRows& added : result->added) {
    const Table made = added.Make(0, added.count);
    for (size_t row = 0; row < made.rows; ++row) rows.push_back(RowText(made, row));
  }
  return rows;
}

TEST(KnownNeighbors, ChangeNoResult) {
  const LabelledTable input = LabelledTable::Of(MixedTable({150, 40, 7}), kMaxClasses).value();
  std::vector<std::string> pipelines = {
      "smote(k_neighbors=1)", "smote(k_neighbors=13)", "borderline_smote(kind=2)",
      "enn,adasyn",           "smote,adasyn",          "adasyn(sampling_strategy={a:200,b:60})"};
  for (const Method& method : Catalogue()) {
    if (method.direction == Direction::kOver) pipelines.push_back(method.name);
  }
  Monitor monitor;
  const KnownNeighbors known =
      KnownNeighbors::Of(input.data, input.sizes, Scale::kStandard, {12, 12}, monitor).value();
  for (const std::string& steps : pipelines) {
    EXPECT_EQ(NewRowsOf(input, steps, &known), NewRowsOf(input, steps, nullptr)) << steps;
  }
}

TEST(KnownNeighbors, AreUsedInPlaceOfASearch) {
  const LabelledTable input = LabelledTable::Of(MixedTable({150, 40}), kMaxClasses).value();
  Monitor monitor;
  // These are by another distance than the job's, so they show in the result.
  for (const auto& [steps, depth] : {std::pair("smote", KnownNeighbors::Depth{.own = 5}),
                                     std::pair("adasyn", KnownNeighbors::Depth{.any = 5})}) {
    const KnownNeighbors other =
        KnownNeighbors::Of(input.data, input.sizes, Scale::kNone, depth, monitor).value();
    EXPECT_NE(NewRowsOf(input, steps, &other), NewRowsOf(input, steps, nullptr)) << steps;
  }
}

}  // namespace
}  // namespace isoclass::test
