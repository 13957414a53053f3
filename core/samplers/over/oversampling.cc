#include "core/samplers/over/oversampling.h"

#include "core/base/status.h"
#include "core/job/warning.h"

namespace isoclass {

absl::StatusOr<Outcome> GrowEachClass(StepContext& step, Grow grow) {
  Outcome outcome;
  for (const Target& target : step.targets()) {
    ISOCLASS_RETURN_IF_ERROR(step.monitor().Check());
    Growth growth{.step = step,
                  .rows = {.label = target.label,
                           .count = target.size - step.SizeOf(target.label),
                           .pool = step.PoolOf(target.label),
                           .random = step.RandomFor(target.label)}};
    ISOCLASS_RETURN_IF_ERROR(grow(growth));
    outcome.added.push_back(std::move(growth.rows));
  }
  return outcome;
}

absl::StatusOr<Outcome> InterpolateEachClass(StepContext& step, Grow grow) {
  // Whether a table is refused must not depend on the sizes of its classes.
  ISOCLASS_RETURN_IF_ERROR(step.metric().status());
  return GrowEachClass(step, [&](Growth& growth) {
    if (growth.size() > 1) return grow(growth);
    DrawCopies(growth);
    return step.Warn(warning_code::kSingleRowClass, growth.label(),
                     "has only one row, so its new rows are copies");
  });
}

void DrawCopies(Growth& growth) {
  growth.rows.origin = [size = growth.size()](size_t, Random& random) {
    return Origin{.parent = static_cast<RowId>(random.Below(size))};
  };
}

absl::StatusOr<std::shared_ptr<const Segments>> OwnSegments(Growth& growth,
                                                            std::string_view parameter,
                                                            std::vector<RowId> bases,
                                                            const Metric* metric) {
  StepContext& step = growth.step;
  if (metric == nullptr) {
    ISOCLASS_ASSIGN_OR_RETURN(metric, step.metric());
  }
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k, step.OwnNeighborCount(parameter, growth.label()));
  const NeighborSearch search(*metric, growth.rows.pool->features, {}, bases.size(),
                              step.monitor());
  ISOCLASS_ASSIGN_OR_RETURN(NeighborLists partners, search.Nearest(bases, k));
  return std::make_shared<const Segments>(std::move(bases), std::move(partners));
}

void DrawOnSegments(Growth& growth, std::shared_ptr<const Segments> segments) {
  growth.rows.origin = [segments = std::move(segments)](size_t, Random& random) {
    return segments->Draw(random.Below(segments->bases.size()), random);
  };
}

absl::Status DrawSmote(Growth& growth, std::string_view parameter) {
  ISOCLASS_ASSIGN_OR_RETURN(auto segments, OwnSegments(growth, parameter, AllRows(growth.size())));
  DrawOnSegments(growth, std::move(segments));
  return absl::OkStatus();
}

absl::Status FallBackToSmote(Growth& growth, std::string_view parameter, std::string_view reason) {
  ISOCLASS_RETURN_IF_ERROR(
      growth.step.Warn(warning_code::kNoEligibleRows, growth.label(),
                       absl::StrCat(reason, ", so plain smote makes its new rows")));
  return DrawSmote(growth, parameter);
}

Parameter KNeighborsParameter() {
  return Parameter::Neighbors("k_neighbors", "Nearest rows among which a partner is drawn.", 5);
}

}  // namespace isoclass
