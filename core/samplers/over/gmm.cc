#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/job/warning.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

absl::StatusOr<Mixture> Fit(StepContext& step, const Table& features, Random random) {
  const std::string& kind = step.arguments().Choice("covariance");
  MixtureOptions options{.covariance = Covariance::kTied, .max_steps = 10'000};
  if (kind != "tied")
    options.covariance = kind == "full" ? Covariance::kFull : Covariance::kDiagonal;
  return FitMixtureFromKMeans(step, step.metric(), features, step.arguments().Count("n_components"),
                              options, random);
}

// Draws from the `wanted` components in which the class has the highest share.
absl::Status DrawFromBest(Growth& growth, const Mixture& mixture, std::vector<int32_t> component_of,
                          size_t wanted) {
  const size_t count = mixture.components.size();
  const RowsByCode all(mixture.likeliest, count);
  const RowsByCode own(component_of, count);
  const auto share = [&](RowId c) {
    return static_cast<double>(own[c].size()) / static_cast<double>(all[c].size());
  };
  std::vector<RowId> best = RowsWhere(count, [&](RowId c) { return !own[c].empty(); });
  std::ranges::stable_sort(best, std::greater(), share);
  best.resize(std::min(wanted, best.size()));
  std::vector<double> weights(count);
  for (const RowId c : best) weights[c] = mixture.masses[c];
  if (share(best.back()) < 0.5) {
    ISOCLASS_RETURN_IF_ERROR(growth.step.Warn(
        warning_code::kMixedComponent, growth.label(),
        absl::StrCat(
            "is only ", std::round(1000 * share(best.back())) / 10,
            "% of a component that its new rows come from; try more components, or fit_on=class")));
  }
  DrawFromMixture(growth, Coordinates(growth.step.metric()), mixture.components, std::move(weights),
                  std::move(component_of));
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  if (step.arguments().Choice("fit_on") == "class") {
    return InterpolateEachClass(step, [&](Growth& growth) -> absl::Status {
      ISOCLASS_ASSIGN_OR_RETURN(const Mixture mixture,
                                Fit(step, growth.features(), growth.RandomFor(0)));
      return DrawFromBest(growth, mixture, mixture.likeliest, mixture.components.size());
    });
  }
  ISOCLASS_ASSIGN_OR_RETURN(const Mixture mixture,
                            Fit(step, step.data().features, step.SharedRandom()));
  return InterpolateEachClass(step, [&](Growth& growth) {
    return DrawFromBest(growth, mixture, Pick(mixture.likeliest, step.RowsOf(growth.label())),
                        step.arguments().Count("n_sampling_components"));
  });
}

}  // namespace

Method methods::Gmm() {
  return {
      .name = "gmm",
      .summary =
          "Draws rows from the components of a Gaussian mixture that are richest in the class.",
      .citation = "an article by Karami",
      .notes =
          "Fitted to all rows, even the richest component may be mostly of other classes, which is "
          "a warning. The option fit_on=class is ours.",
      .parameters = {Parameter::Integer("n_components", "Components of the mixture.", 2, 1, 1000),
                     Parameter::Integer("n_sampling_components",
                                        "Components to draw from, with fit_on=all.", 1, 1, 1000),
                     Parameter::Choice(
                         "covariance",
                         "One matrix for all components, one each, or only variances.",
                         {"tied", "full", "diag"}),
                     Parameter::Choice(
                         "fit_on",
                         "Fit to all rows, or to the class alone and draw from every component.",
                         {"all", "class"})},
      .division = {.way = Way::kGrow, .only_with = {"fit_on", {"class"}}},
      .run = Run};
}

}  // namespace isoclass
