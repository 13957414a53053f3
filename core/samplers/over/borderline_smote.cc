#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

// Kind 2: partners are of any class, so the pool is the bases and their partners.
absl::Status DrawTowardsAnyClass(Growth& growth, const NeighborSearch& search,
                                 std::vector<RowId> bases) {
  StepContext& step = growth.step;
  for (RowId& base : bases) base = step.RowsOf(growth.label())[base];
  ISOCLASS_ASSIGN_OR_RETURN(
      const size_t k, step.NeighborCount("k_neighbors", step.data().rows() - 1, growth.label()));
  ISOCLASS_ASSIGN_OR_RETURN(NeighborLists partners, search.Nearest(bases, k));

  std::vector<RowId> used = partners.rows;
  used.insert(used.end(), bases.begin(), bases.end());
  SortDistinct(used);
  for (std::vector<RowId>* rows : {&bases, &partners.rows}) {
    for (RowId& row : *rows) {
      row = static_cast<RowId>(std::ranges::lower_bound(used, row) - used.begin());
    }
  }
  const auto pool = std::make_shared<const Dataset>(step.data().Take(used));
  const auto segments = std::make_shared<const Segments>(std::move(bases), std::move(partners));
  growth.rows.pool = pool;
  growth.rows.origin = [segments, pool](size_t, Random& random) {
    Origin origin = segments->Draw(random.Below(segments->bases.size()), random);
    // Stay in the parent's half. The product of two draws is imbalanced-learn's.
    if (pool->labels[origin.partner] != pool->labels[origin.parent]) {
      origin.gap *= random.Uniform() / 2;
    }
    return origin;
  };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  return InterpolateBySurroundings(
      step, "m_neighbors", [&](Growth& growth, const Surroundings& surroundings) -> absl::Status {
        std::vector<RowId> bases = surroundings.RowsWith(Exposure::kDanger, growth.label());
        if (bases.empty())
          return FallBackToSmote(growth, "k_neighbors", "has no rows on its border");
        if (step.arguments().Count("kind") == 2) {
          return DrawTowardsAnyClass(growth, surroundings.search(), std::move(bases));
        }
        ISOCLASS_ASSIGN_OR_RETURN(auto segments,
                                  OwnSegments(growth, "k_neighbors", std::move(bases)));
        DrawOnSegments(growth, std::move(segments));
        return absl::OkStatus();
      });
}

}  // namespace

Method methods::BorderlineSmote() {
  return {.name = "borderline_smote",
          .summary = "SMOTE from only the rows that lie on the border with other classes.",
          .citation = "Han, Wang and Mao 2005",
          .notes =
              "If a class has no row on its border, it warns and uses smote, where "
              "imbalanced-learn adds nothing.",
          .direction = Direction::kOver,
          .parameters = {Parameter::Integer("kind",
                                            "1 moves towards the same class; 2 also towards other "
                                            "classes, less than half-way.",
                                            1, 1, 2),
                         KNeighborsParameter(), MNeighborsParameter()},
          .division = {.way = Way::kGrow, .neighbors = {"m_neighbors", "k_neighbors"}},
          .run = Run};
}

}  // namespace isoclass
