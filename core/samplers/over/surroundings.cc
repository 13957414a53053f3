#include "core/samplers/over/surroundings.h"

#include "core/base/status.h"

namespace isoclass {

absl::StatusOr<Surroundings> Surroundings::Of(StepContext& step, std::string_view parameter) {
  Surroundings surroundings;
  ISOCLASS_ASSIGN_OR_RETURN(surroundings.k_, step.NeighborCount(parameter, step.targets()));
  const std::vector<RowId> rows = step.RowsOf(step.targets());
  ISOCLASS_ASSIGN_OR_RETURN(surroundings.search_, step.SearchAllRows(rows.size()));
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<uint32_t> counts,
                            surroundings.search_->CountForeign(rows, surroundings.k_));
  surroundings.counts_.resize(step.classes().size());
  for (size_t i = 0; i < rows.size(); ++i) {
    surroundings.counts_[step.data().labels[rows[i]]].push_back(counts[i]);
  }
  return surroundings;
}

std::vector<RowId> Surroundings::RowsWith(Exposure exposure, ClassId label) const {
  const auto exposure_of = [&](size_t foreign) {
    if (foreign == k_) return Exposure::kNoise;
    return 2 * foreign >= k_ ? Exposure::kDanger : Exposure::kSafe;
  };
  std::vector<RowId> rows;
  for (size_t i = 0; i < counts_[label].size(); ++i) {
    if (exposure_of(counts_[label][i]) == exposure) rows.push_back(static_cast<RowId>(i));
  }
  return rows;
}

}  // namespace isoclass
