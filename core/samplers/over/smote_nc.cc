#include <algorithm>
#include <cmath>

#include "absl/container/inlined_vector.h"
#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/table/moments.h"

namespace isoclass {
namespace {

bool IsNumeric(const Column& column) { return column.field().is_numeric(); }

// The square of the median deviation of the class's numeric columns, as the metric weights them.
double MismatchCost(const Metric& metric, const Table& members) {
  const std::vector<Moments> moments = MomentsOf(members);
  std::vector<double> deviations;
  for (size_t j = 0; j < moments.size(); ++j) {
    if (!IsNumeric(members.columns[j])) continue;
    deviations.push_back(std::sqrt(moments[j].variance * metric.ColumnWeight(j)));
  }
  std::ranges::sort(deviations);
  const size_t size = deviations.size();
  const double median = (deviations[(size - 1) / 2] + deviations[size / 2]) / 2;
  // At 0, categories would not count at all.
  return median * median > 0 ? median * median : 1;
}

// A neighbour that holds the commonest value among the neighbours, ties at random. Nulls have no
// vote, since only the parent decides whether a cell is null.
template <typename T>
RowId Vote(Cells<T> cells, RowId parent, std::span<const RowId> neighbors, Random& random) {
  absl::InlinedVector<std::pair<RowId, size_t>, 16> tally;
  size_t most = 0;
  for (const RowId neighbor : neighbors) {
    if (cells.is_null(neighbor)) continue;
    auto* entry = std::ranges::find(tally, cells[neighbor],
                                    [&](const auto& voted) { return cells[voted.first]; });
    if (entry == tally.end()) entry = &tally.emplace_back(neighbor, 0);
    most = std::max(most, ++entry->second);
  }
  const auto losers =
      std::ranges::remove_if(tally, [&](auto voted) { return voted.second < most; });
  const size_t winners = tally.size() - losers.size();
  return winners == 0 ? parent : tally[random.Below(winners)].first;
}

absl::Status GrowClass(Growth& growth) {
  const Metric& shared = growth.step.metric();
  const Metric metric = shared.WithMismatchCost(MismatchCost(shared, growth.features()));
  ISOCLASS_ASSIGN_OR_RETURN(const auto segments,
                            OwnSegments(growth, "k_neighbors", AllRows(growth.size()), &metric));
  DrawOnSegments(growth, segments);
  growth.rows.donor = [segments, pool = growth.rows.pool](size_t, const Origin& origin,
                                                          size_t column, Random& random) {
    return pool->features.columns[column].Visit([&](auto cells) {
      return Vote(cells, origin.parent, segments->partners[origin.parent], random);
    });
  };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const std::vector<Column>& columns = step.data().features.columns;
  if (std::ranges::all_of(columns, IsNumeric) || std::ranges::none_of(columns, IsNumeric)) {
    return Invalid("needs both a numeric and a categorical feature; smote takes any table");
  }
  return InterpolateEachClass(step, GrowClass);
}

}  // namespace

Method methods::SmoteNc() {
  return {.name = "smote_nc",
          .summary = "SMOTE for mixed columns, where the neighbours vote on each category.",
          .citation = "Chawla, Bowyer, Hall and Kegelmeyer 2002",
          .notes =
              "A differing category costs the square of the class's median deviation. A new cell "
              "is the commonest value among the parent's neighbours, which erodes rare categories; "
              "smote keeps their shares.",
          .direction = Direction::kOver,
          .parameters = {KNeighborsParameter()},
          .reads_only_targets = true,
          .division = {.way = Way::kGrow},
          .run = Run};
}

}  // namespace isoclass
