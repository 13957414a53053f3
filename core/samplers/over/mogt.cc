#include <algorithm>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

absl::Status GrowClass(Growth& growth) {
  StepContext& step = growth.step;
  const Arguments& arguments = step.arguments();
  const MixtureOptions options{.covariance = Covariance::kTree,
                               .ridge = arguments.Number("reg"),
                               .tolerance = arguments.Number("tol"),
                               .max_steps = arguments.Count("max_iter")};
  ISOCLASS_ASSIGN_OR_RETURN(
      Mixture mixture,
      FitMixtureFromKMeans(step, step.unscaled_metric(), growth.features(),
                           arguments.Count("n_components"), options, growth.RandomFor(0)));

  // A component of about one row has no spread to speak of, so it goes unless it is the heaviest.
  std::vector<double> weights(mixture.masses.size());
  for (const int32_t c : mixture.likeliest) weights[c] = mixture.masses[c];
  const double least = std::min(std::ranges::max(weights), 2 - 1e-9);
  std::ranges::replace_if(weights, [&](double weight) { return weight < least; }, 0);
  DrawFromMixture(growth, Coordinates(step.unscaled_metric()), std::move(mixture.components),
                  std::move(weights), std::move(mixture.likeliest));
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) { return InterpolateEachClass(step, GrowClass); }

}  // namespace

Method methods::Mogt() {
  return {
      .name = "mogt",
      .summary =
          "For series: draws from a mixture of Gaussian trees, in which a column depends on one "
          "other.",
      .citation = "Cao, Tan and Pang 2014",
      .notes =
          "Columns are never scaled. The model is from the paper's abstract; the fit is the "
          "standard one for mixtures of trees, and the defaults are ours.",
      .parameters = {Parameter::Integer("n_components", "Components of the mixture.", 2, 1, 1000),
                     Parameter::Integer("max_iter", "The most steps of the fit.", 100, 1, 10'000),
                     Parameter::Number("tol",
                                       "The fit stops when the mean log-likelihood gains less.",
                                       1e-4, 0, 1e6),
                     Parameter::Number("reg", "Added to each variance.", 1e-6, 1e-100, 1e100)},
      .reads_only_targets = true,
      .division = {.way = Way::kGrow},
      .run = Run};
}

}  // namespace isoclass
