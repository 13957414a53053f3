#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/base/status.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

// How many rows of each class lie in a ball, for the classes that have any.
using Census = std::vector<std::pair<ClassId, double>>;

class PartnerWeights {
 public:
  explicit PartnerWeights(StepContext& step) : step_(step), is_large_(step.classes().size()) {
    const auto classes = std::ranges::count_if(step.sizes(), [](size_t size) { return size > 0; });
    const double mean_size =
        std::round(static_cast<double>(step.data().rows()) / static_cast<double>(classes));
    for (ClassId c = 0; c < is_large_.size(); ++c) {
      is_large_[c] = static_cast<double>(step.SizeOf(c)) >= mean_size ? 1 : 0;
      class_counts_[is_large_[c]] += step.SizeOf(c) > 0 ? 1 : 0;
    }
  }

  // For a ball that holds only the class.
  double Clean() const { return 1 + (Argument("w1") / std::numbers::e); }

  double Of(ClassId label, const Census& census) const {
    // Both ends are in the ball. In each pair, small classes come first and large ones second.
    double own = 2;
    std::array<double, 2> others{};
    for (const auto& [c, count] : census) (c == label ? own : others[is_large_[c]]) += count;
    std::array<double, 2> entropies{};
    for (const auto& [c, count] : census) {
      if (c == label) continue;
      const size_t kind = is_large_[c];
      const double other_classes = class_counts_[kind] - (is_large_[label] == kind ? 1 : 0);
      entropies[kind] -= count / others[kind] * std::log2(count / others[kind]) /
                         std::max(1.0, std::log2(other_classes));
    }
    const double w2 = Argument("w2");
    return std::exp(-(Argument("r1") * (others[0] + (w2 * others[1])) / own) -
                    (Argument("r2") * (entropies[0] + (w2 * entropies[1])))) +
           (Argument("w1") * std::exp(-own / (own + others[0] + others[1])));
  }

 private:
  double Argument(std::string_view name) const { return step_.arguments().Number(name); }

  const StepContext& step_;
  std::vector<uint8_t> is_large_;
  std::array<double, 2> class_counts_{};
};

// A soft core has mostly its own class around it; it and those neighbours are outstanding.
absl::StatusOr<RowMask> OutstandingRows(Growth& growth, const NeighborSearch& search, size_t k) {
  const std::span<const RowId> rows = growth.step.RowsOf(growth.label());
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<uint32_t> foreign, search.CountForeign(rows, k));
  const double needed = growth.arguments().Number("r_th") * static_cast<double>(k);
  const std::vector<RowId> cores = Pick(rows, RowsWhere(rows.size(), [&](RowId row) {
                                          return static_cast<double>(k - foreign[row]) >= needed;
                                        }));
  ISOCLASS_ASSIGN_OR_RETURN(const NeighborLists around, search.Nearest(cores, k));
  RowMask outstanding(growth.step.data().rows());
  for (const auto* marked : {&cores, &around.rows}) {
    for (const RowId row : *marked) outstanding[row] = 1;
  }
  return Pick(outstanding, rows);
}

// For each pair, the other rows in the ball that has the pair as its diameter.
absl::StatusOr<std::vector<Census>> TakeCensus(StepContext& step, const Points& all,
                                               const ReferenceSearch& search,
                                               std::span<const std::pair<RowId, RowId>> pairs) {
  const Metric& metric = step.metric();
  Points middles = metric.Allocate(pairs.size());
  std::vector<double> limits(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Point x = all[pairs[i].first];
    const Point z = all[pairs[i].second];
    middles.Set(i, x);
    for (size_t j = 0; j < all.number_width(); ++j)
      middles.mutable_numbers(i)[j] = (x.numbers[j] + z.numbers[j]) / 2;
    // With the categories of x, no row of the ball is farther from the middle than z is.
    limits[i] = 1.001 * std::max(metric.Between(middles[i], z), metric.Between(middles[i], x));
  }
  std::vector<Census> censuses(pairs.size());
  ISOCLASS_RETURN_IF_ERROR(search.VisitWithin(
      middles, {.queries = AllRows(pairs.size()), .limits = limits}, [&](size_t i, Match match) {
        const auto [x, z] = pairs[i];
        const Point point = all[match.row];
        if (match.row == x || match.row == z ||
            metric.Between(point, all[x]) + metric.Between(point, all[z]) >
                metric.Between(all[x], all[z]))
          return;
        const ClassId label = step.data().labels[match.row];
        const auto entry =
            std::ranges::lower_bound(censuses[i], label, {}, &Census::value_type::first);
        const bool seen = entry != censuses[i].end() && entry->first == label;
        ++(seen ? entry : censuses[i].emplace(entry, label, 0))->second;
      }));
  return censuses;
}

absl::Status GrowClass(Growth& growth, const NeighborSearch& search, const Points& all,
                       const ReferenceSearch& balls) {
  StepContext& step = growth.step;
  ISOCLASS_ASSIGN_OR_RETURN(const SegmentsPtr segments,
                            OwnSegments(growth, "k1", AllRows(growth.size())));
  const NeighborLists& partners = segments->partners;
  const size_t k2 = partners.k < step.arguments().Count("k1") ? DivideUp(2 * partners.k, 3)
                                                              : step.arguments().Count("k2");
  ISOCLASS_ASSIGN_OR_RETURN(const RowMask outstanding,
                            OutstandingRows(growth, search, std::min(k2, all.size() - 1)));

  const auto needs_census = [&](RowId x, RowId z) {
    return outstanding[x] == 0 && (outstanding[z] == 0 || std::ranges::count(partners[z], x) == 0);
  };
  const std::span<const RowId> rows = step.RowsOf(growth.label());
  std::vector<std::pair<RowId, RowId>> pairs;
  for (const RowId x : segments->bases) {
    for (const RowId z : partners[x]) {
      if (needs_census(x, z)) pairs.emplace_back(rows[x], rows[z]);
    }
  }
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Census> censuses,
                            TakeCensus(step, all, balls, pairs));

  const PartnerWeights weigh(step);
  std::vector<WeightedChoice> choices;
  for (auto census = censuses.begin(); const RowId x : segments->bases) {
    std::vector<double> weights;
    for (const RowId z : partners[x])
      weights.push_back(needs_census(x, z) ? weigh.Of(growth.label(), *census++) : weigh.Clean());
    // With no safe direction, a trapped row may also just be copied.
    if (outstanding[x] == 0 && std::ranges::max(weights) <= 1) weights.push_back(weigh.Clean());
    choices.emplace_back(std::move(weights));
  }
  growth.rows.origin =
      [segments, choices = std::move(choices),
       bases = ShareIndex(Spread(growth.rows.count, growth.size(), growth.RandomFor(0)))](
          size_t index, Random& random) {
        const auto base = static_cast<RowId>(bases.ItemOf(index));
        const size_t choice = choices[base].Draw(random);
        return Origin{
            .parent = base,
            .partner = choice < segments->partners.k ? segments->partners[base][choice] : kNoRow,
            .spread = 1};
      };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const size_t queries = step.RowsOf(step.targets()).size();
  const auto search = step.SearchAllRows(queries);
  const Points all = step.metric().Load(step.data().features, AllRows(step.data().rows()));
  const ReferenceSearch balls({step.metric(), all}, {}, queries * step.arguments().Count("k1"),
                              step.monitor());
  return InterpolateEachClass(
      step, [&](Growth& growth) { return GrowClass(growth, *search, all, balls); });
}

}  // namespace

Method methods::Smom() {
  return {
      .name = "smom",
      .summary =
          "For many classes: prefers partners in directions that cross few rows of other classes.",
      .citation = "Zhu, Lin and Liu 2017",
      .notes =
          "Each column has a fraction of its own. A class is large if it has at least the mean "
          "size.",
      .parameters =
          {Parameter::Neighbors("k1", "Nearest rows among which a partner is drawn.", 12),
           Parameter::Neighbors("k2", "Nearest rows that decide whether a row is a core.", 8),
           Parameter::Number("r_th", "The share of those that a core has of its own class.", 0.625,
                             0, 1),
           Parameter::Number("w1", "The weight of how mixed a direction is.", 0.2, 0, 100),
           Parameter::Number("w2", "How much large classes count, against small ones.", 0.5, 0,
                             100),
           Parameter::Number("r1", "The penalty for rows of other classes in the way.", 1.0 / 3, 0,
                             100),
           Parameter::Number("r2", "The penalty for several classes in the way.", 0.2, 0, 100)},
      .working_copies = 5,
      .run = Run};
}

}  // namespace isoclass
