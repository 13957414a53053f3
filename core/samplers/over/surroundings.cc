#include "core/samplers/over/surroundings.h"

#include "core/base/status.h"

namespace isoclass {

absl::StatusOr<Surroundings> Surroundings::Of(StepContext& step, std::string_view parameter) {
  Surroundings surroundings(step);
  ISOCLASS_ASSIGN_OR_RETURN(surroundings.k_, step.NeighborCount(parameter));
  if (surroundings.TakeKnownCounts()) return surroundings;
  const std::vector<RowId> rows = step.RowsOf(step.targets());
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<uint32_t> counts,
                            surroundings.search().CountForeign(rows, surroundings.k_));
  surroundings.counts_.assign(step.classes().size(), {});
  for (size_t i = 0; i < rows.size(); ++i) {
    surroundings.counts_[step.data().labels[rows[i]]].push_back(counts[i]);
  }
  return surroundings;
}

bool Surroundings::TakeKnownCounts() {
  if (step_.known_neighbors() == nullptr) return false;
  for (const Target& target : step_.targets()) {
    auto known = step_.known_neighbors()->CountForeign(target.label, k_);
    if (!known) return false;
    counts_[target.label] = *std::move(known);
  }
  return true;
}

const NeighborSearch& Surroundings::search() const {
  if (search_ == nullptr) search_ = step_.SearchAllRows(step_.RowsOf(step_.targets()).size());
  return *search_;
}

Exposure ExposureOf(size_t foreign, size_t neighbors) {
  if (foreign == neighbors) return Exposure::kNoise;
  return 2 * foreign >= neighbors ? Exposure::kDanger : Exposure::kSafe;
}

std::vector<RowId> Surroundings::RowsWith(Exposure exposure, ClassId label) const {
  return RowsWhere(counts_[label].size(),
                   [&](RowId row) { return ExposureOf(counts_[label][row], k_) == exposure; });
}

std::vector<RowId> Surroundings::RowsWithout(Exposure exposure, ClassId label) const {
  return RowsWhere(counts_[label].size(),
                   [&](RowId row) { return ExposureOf(counts_[label][row], k_) != exposure; });
}

absl::StatusOr<Outcome> InterpolateBySurroundings(
    StepContext& step, std::string_view parameter,
    absl::FunctionRef<absl::Status(Growth&, const Surroundings&)> grow) {
  ISOCLASS_ASSIGN_OR_RETURN(const Surroundings surroundings, Surroundings::Of(step, parameter));
  return InterpolateEachClass(step, [&](Growth& growth) { return grow(growth, surroundings); });
}

Parameter MNeighborsParameter() {
  return Parameter::Neighbors("m_neighbors",
                              "Nearest rows that place a row on the border: at least half of them, "
                              "but not all, of other classes.",
                              10);
}

}  // namespace isoclass
