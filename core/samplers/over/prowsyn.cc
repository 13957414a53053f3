#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

// Level 0 is the rows nearest to the other classes, level 1 the nearest of the rest, and so on.
absl::StatusOr<std::vector<int32_t>> ProximityLevels(Growth& growth) {
  StepContext& step = growth.step;
  const auto last = static_cast<int32_t>(step.arguments().Count("levels") - 1);
  const Points others = step.metric().Load(step.data().features, step.RowsNotOf(growth.label()));
  std::vector<int32_t> levels(growth.size(), last);
  for (int32_t level = 0; level < last; ++level) {
    const std::vector<RowId> left =
        RowsWhere(levels.size(), [&](RowId row) { return levels[row] == last; });
    if (left.empty()) break;
    const Table features = growth.features().Take(left);
    const ReferenceSearch search({step.metric(), features}, {}, others.size(), step.monitor());
    const size_t k = std::min(step.arguments().Count("k_neighbors"), left.size());
    const std::vector<RowId> all = AllRows(others.size());
    // In slices, so that the lists take little memory, and to stop once every row is marked.
    const size_t slice = DivideUp(size_t{1} << 17, k);
    size_t marked = 0;
    for (size_t first = 0; first < all.size() && marked < left.size(); first += slice) {
      const auto queries = std::span(all).subspan(first, std::min(slice, all.size() - first));
      ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest,
                                search.Nearest(others, {.queries = queries, .k = k}));
      for (const Match& match : nearest.all)
        marked += std::exchange(levels[left[match.row]], level) == last ? 1 : 0;
    }
  }
  return levels;
}

absl::Status GrowClass(Growth& growth) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<int32_t> levels, ProximityLevels(growth));
  std::vector<double> weights(levels.size());
  for (size_t row = 0; row < levels.size(); ++row)
    weights[row] = std::exp(-growth.arguments().Number("theta") * levels[row]);
  growth.rows.origin = [levels, members = RowsByCode(levels, growth.arguments().Count("levels")),
                        bases = ShareIndex(Split(growth.rows.count, weights))](size_t index,
                                                                               Random& random) {
    const auto base = static_cast<RowId>(bases.ItemOf(index));
    const std::span<const RowId> peers = members[levels[base]];
    if (peers.size() == 1) return Origin{.parent = base};
    // The last stands in for the base itself.
    const RowId drawn = peers[random.Below(peers.size() - 1)];
    return Origin{
        .parent = base, .partner = drawn == base ? peers.back() : drawn, .gap = random.Uniform()};
  };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) { return InterpolateEachClass(step, GrowClass); }

}  // namespace

Method methods::Prowsyn() {
  return {.name = "prowsyn",
          .summary =
              "Interpolates within layers of equal nearness to other classes, most in the nearest.",
          .citation = "Barua, Islam and Murase 2013",
          .notes =
              "Weights go to rows, which is our reading of the paper; smote-variants gives them to "
              "layers.",
          .parameters = {Parameter::Neighbors(
                             "k_neighbors",
                             "Rows that each row of another class marks for a layer.", 5),
                         Parameter::Integer("levels", "Layers.", 5, 1, 100),
                         Parameter::Number(
                             "theta", "How fast the weight falls from layer to layer.", 1, 0, 100)},
          .run = Run};
}

}  // namespace isoclass
