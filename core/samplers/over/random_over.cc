#include <cmath>

#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/table/moments.h"

namespace isoclass {
namespace {

// A Gaussian kernel with Silverman's bandwidth. As in imbalanced-learn, the bandwidth counts the
// rows of every class.
std::vector<double> KernelDeviations(const Growth& growth, double shrinkage) {
  const Table& features = growth.rows.pool->features;
  const auto dimensions = static_cast<double>(std::ranges::count_if(
      features.columns, [](const Column& column) { return column.field().is_numeric(); }));
  const auto rows = static_cast<double>(growth.step.rows());
  const double bandwidth = std::pow(4 / ((dimensions + 2) * rows), 1 / (dimensions + 4));
  std::vector<double> deviations;
  for (const Moments& moments : MomentsOf(features)) {
    deviations.push_back(shrinkage * bandwidth * std::sqrt(moments.variance));
  }
  return deviations;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  return GrowEachClass(step, [&](Growth& growth) -> absl::Status {
    DrawCopies(growth);
    ISOCLASS_ASSIGN_OR_RETURN(const double shrinkage,
                              step.RequiredNumberFor("shrinkage", growth.label(), 0));
    if (shrinkage == 0) return absl::OkStatus();
    ISOCLASS_RETURN_IF_ERROR(step.CheckValues());
    growth.rows.noise = KernelDeviations(growth, shrinkage);
    return absl::OkStatus();
  });
}

}  // namespace

Method methods::RandomOver() {
  return {.name = "random_over",
          .summary = "Repeats rows drawn at random, optionally with normal noise (ROSE).",
          .citation = "Menardi and Torelli 2014",
          .direction = Direction::kOver,
          .parameters = {{.name = "shrinkage",
                          .summary = "Scales the noise on numeric columns; none or 0 makes copies.",
                          .type = ParameterType::kNumberByClass,
                          .min = 0,
                          .max = 1000}},
          .measures = false,
          .reads_only_targets = true,
          .division = {.way = Way::kGrow},
          .run = Run};
}

}  // namespace isoclass
