#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

void Breed(Growth& growth, const std::string& mode) {
  const size_t columns = growth.features().columns.size();
  growth.rows.origin = [size = growth.size()](size_t, Random& random) {
    const auto parent = static_cast<RowId>(random.Below(size));
    return Origin{.parent = parent, .partner = static_cast<RowId>(random.Below(size))};
  };
  growth.rows.donates_numbers = true;
  if (mode == "uniform") {
    growth.rows.donor = [](size_t, const Origin& origin, size_t, Random& random) {
      return random.Below(2) == 0 ? origin.parent : origin.partner;
    };
    return;
  }
  growth.rows.donor = [columns, two = mode == "two", cuts = growth.RandomFor(0)](
                          size_t index, const Origin& origin, size_t column, Random&) {
    // Every column of a child draws the same cuts.
    Random random = cuts.Fork(index);
    const size_t end = two ? columns - 1 : columns;
    const size_t first = 1 + random.Below(end - 1);
    const size_t last = two ? first + random.Below(end - first) : end;
    return column >= first && column <= last ? origin.partner : origin.parent;
  };
}

// The step's metric with each number scaled by its range.
Metric RangeMetric(StepContext& step) {
  const Points all = step.metric().Load(step.data().features, AllRows(step.data().rows()));
  std::vector<double> low(all[0].numbers, all[0].numbers + step.metric().weights().size());
  std::vector<double> weights = low;
  for (size_t row = 0; row < all.size(); ++row) {
    for (size_t j = 0; j < low.size(); ++j) {
      low[j] = std::min(low[j], all[row].numbers[j]);
      weights[j] = std::max(weights[j], all[row].numbers[j]);
    }
  }
  for (size_t j = 0; j < low.size(); ++j) {
    const double squared_range = (weights[j] - low[j]) * (weights[j] - low[j]);
    weights[j] = std::isnormal(squared_range) ? 1 / squared_range : 0;
  }
  return step.metric().WithWeights(weights);
}

// Keeps the children whose nearest row is of their class.
absl::Status Filter(Growth& growth, const Metric& metric) {
  StepContext& step = growth.step;
  const size_t count = growth.rows.count;
  const Table others = step.data().features.Take(step.RowsNotOf(growth.label()));
  const ReferenceSearch in_class({metric, growth.features()}, {}, count, step.monitor());
  const ReferenceSearch in_others({metric, others}, {}, count, step.monitor());
  const auto most = static_cast<size_t>(static_cast<double>(growth.size() + count) / 0.03);
  ISOCLASS_RETURN_IF_ERROR(
      KeepAccepted(growth, most, [&](const Table& children) -> absl::StatusOr<RowMask> {
        const std::vector<RowId> all = AllRows(children.rows);
        const Points points = metric.Load(children, all);
        ISOCLASS_ASSIGN_OR_RETURN(const Matches own, in_class.Nearest(points, 1));
        std::vector<double> limits;
        for (const Match& match : own.all) limits.push_back(std::nextafter(match.distance, -1));
        ISOCLASS_ASSIGN_OR_RETURN(
            const Matches nearer,
            in_others.Nearest(points, {.queries = all, .limits = limits, .any_will_do = true}));
        RowMask accepted;
        for (const Match& match : nearer.all) accepted.push_back(match.row == kNoRow ? 1 : 0);
        return accepted;
      }));
  if (growth.rows.count == 0) return absl::OkStatus();
  return FallBackToSmote(growth, "k_neighbors", "has too few children that pass the filter");
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const std::string& mode = step.arguments().Choice("mode");
  const size_t needed = mode == "two" ? 3 : 2;
  if (mode != "uniform" && step.data().features.columns.size() < needed) {
    return Invalid("mode=", mode, " needs at least ", needed, " features to cut between");
  }
  const std::optional<Metric> metric =
      step.arguments().Flag("knn_filter") ? std::optional(RangeMetric(step)) : std::nullopt;
  return InterpolateEachClass(step, [&](Growth& growth) {
    Breed(growth, mode);
    return metric ? Filter(growth, *metric) : absl::OkStatus();
  });
}

}  // namespace

Method methods::Crossover() {
  return {
      .name = "crossover",
      .summary =
          "Makes each row from the columns of two rows of the class, as genetic algorithms do.",
      .citation = "an article by Karami",
      .parameters =
          {Parameter::Choice(
               "mode",
               "The partner gives the columns after one cut, those between two, or each by a coin.",
               {"single", "two", "uniform"}),
           Parameter::Flag("knn_filter",
                           "Keep only children whose nearest row, with columns scaled by range, is "
                           "of their class."),
           Parameter::Neighbors("k_neighbors",
                                "For the smote rows that make up for too few such children.", 5)},
      .division = {.way = Way::kGrow, .only_with = {"knn_filter", {"false"}}},
      .run = Run};
}

}  // namespace isoclass
