#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

// All but the rows that are farthest from their k-th neighbour.
absl::StatusOr<RowMask> FindTypicalRows(Growth& growth) {
  RowMask typical(growth.size(), 1);
  const auto outliers = static_cast<size_t>(growth.arguments().Number("contamination") *
                                            static_cast<double>(growth.size()));
  if (outliers == 0) return typical;
  std::vector<RowId> rows = AllRows(growth.size());
  ISOCLASS_ASSIGN_OR_RETURN(const SegmentsPtr segments, OwnSegments(growth, "k_neighbors", rows));
  const Metric& metric = growth.step.metric();
  const Points points = metric.Load(growth.features(), rows);
  std::vector<double> scores(rows.size());
  for (const RowId row : rows)
    scores[row] = metric.Between(points[row], points[segments->partners[row].back()]);
  std::ranges::stable_sort(rows, std::greater(), [&](RowId row) { return scores[row]; });
  for (const RowId row : std::span(rows).first(outliers)) typical[row] = 0;
  return typical;
}

// Runs the base method as if the outliers were not in the table.
absl::Status GrowClass(Growth& growth, NeighborSearch* search, RowMask& keep) {
  StepContext& step = growth.step;
  ISOCLASS_ASSIGN_OR_RETURN(const RowMask typical, FindTypicalRows(growth));
  const std::span<const RowId> rows = step.RowsOf(growth.label());
  const std::vector<RowId> staying = RowsIn(typical);
  const size_t outliers = rows.size() - staying.size();
  if (step.arguments().Flag("drop_outliers")) {
    for (size_t i = 0; i < rows.size(); ++i) keep[rows[i]] = typical[i];
    growth.rows.count += outliers;
  }
  growth.rows.pool = std::make_shared<const Dataset>(growth.rows.pool->Take(staying));
  if (staying.size() == 1) return CopyTheOnlyRow(growth);
  if (search == nullptr) return DrawSmote(growth, "k_neighbors");

  RowMask present(step.data().rows(), 1);
  for (size_t i = 0; i < rows.size(); ++i) present[rows[i]] = typical[i];
  search->SetPresent(std::move(present));
  ISOCLASS_ASSIGN_OR_RETURN(
      const size_t k,
      step.NeighborCount("k_neighbors", step.data().rows() - outliers - 1, growth.label()));
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<uint32_t> foreign,
                            search->CountForeign(Pick(rows, staying), k));
  return DrawAdasyn(growth, "k_neighbors", foreign);
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const bool by_adasyn = step.arguments().Choice("base") == "adasyn";
  const auto search = by_adasyn ? step.SearchAllRows(step.RowsOf(step.targets()).size()) : nullptr;
  RowMask keep(step.data().rows(), 1);
  ISOCLASS_ASSIGN_OR_RETURN(Outcome outcome, InterpolateEachClass(step, [&](Growth& growth) {
                              return GrowClass(growth, search.get(), keep);
                            }));
  outcome.keep = std::move(keep);
  return outcome;
}

}  // namespace

Method methods::Soa() {
  return {
      .name = "soa",
      .summary = "Selective over-sampling: smote or adasyn without the outliers of a class.",
      .citation = "Gnip, Vokorokos and Drotár 2021",
      .notes =
          "The outline is from the paper's abstract. The detector (distance to the k-th neighbour) "
          "and the defaults are ours.",
      .parameters =
          {Parameter::Choice("base", "The method that makes the rows.", {"smote", "adasyn"}),
           Parameter::Number("contamination", "The share of a class that counts as outliers.", 0.1,
                             0, 0.999),
           Parameter::Neighbors(
               "k_neighbors", "Nearest rows that find outliers, and that the base method uses.", 5),
           Parameter::Flag("drop_outliers", "Whether new rows also replace the outliers.")},
      .run = Run};
}

}  // namespace isoclass
