// How deep in other classes the rows of the targeted classes lie.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/neighbors/search.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {

enum class Exposure : uint8_t {
  kSafe,    // Under half of its neighbours are of other classes.
  kDanger,  // Half or more, but not all.
  kNoise,   // All.
};

Exposure ExposureOf(size_t foreign, size_t neighbors);

class Surroundings {
 public:
  // Looks at as many nearest rows of any class as `parameter` says.
  static absl::StatusOr<Surroundings> Of(StepContext& step, std::string_view parameter);

  size_t k() const { return k_; }

  // For each row of a targeted class, how many of those neighbours are of another class.
  std::span<const uint32_t> ForeignCounts(ClassId label) const { return counts_[label]; }

  // Indices into the rows of a targeted class.
  std::vector<RowId> RowsWith(Exposure exposure, ClassId label) const;
  std::vector<RowId> RowsWithout(Exposure exposure, ClassId label) const;

  // Over all the step's rows, for further questions. It is built when first needed.
  const NeighborSearch& search() const;

 private:
  explicit Surroundings(StepContext& step) : step_(step), counts_(step.classes().size()) {}

  // Whether the step's known neighbours had the answer.
  bool TakeKnownCounts();

  StepContext& step_;
  size_t k_ = 0;
  mutable std::unique_ptr<NeighborSearch> search_;
  std::vector<std::vector<uint32_t>> counts_;
};

// InterpolateEachClass, with the surroundings that `parameter` says.
absl::StatusOr<Outcome> InterpolateBySurroundings(
    StepContext& step, std::string_view parameter,
    absl::FunctionRef<absl::Status(Growth&, const Surroundings&)> grow);

Parameter MNeighborsParameter();

}  // namespace isoclass
