// What over-samplers share: the loop over classes, copies, and segments between neighbours.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/neighbors/search.h"
#include "core/samplers/step_context.h"

namespace isoclass {

// One class that has to grow. Its rows are numbered from 0, as in the pool.
struct Growth {
  ClassId label() const { return rows.label; }
  size_t size() const { return rows.pool->rows(); }
  const Table& features() const { return rows.pool->features; }
  const Arguments& arguments() const { return step.arguments(); }

  // A stream for anything but the new rows themselves, such as fitting a model.
  Random RandomFor(uint64_t purpose) const { return rows.random.Fork(~purpose); }

  // Ends `rows` after `count` of them, and starts afresh on the rest.
  void EndAfter(size_t count);

  StepContext& step;
  // A sampler supplies their origins.
  NewRows rows;
  std::vector<NewRows> earlier;
};

using Grow = absl::FunctionRef<absl::Status(Growth&)>;

// Calls `grow` for each targeted class.
absl::StatusOr<Outcome> GrowEachClass(StepContext& step, Grow grow);

// The same, but a class of one row is copied instead, with a warning.
absl::StatusOr<Outcome> InterpolateEachClass(StepContext& step, Grow grow);

// With a warning.
absl::Status CopyTheOnlyRow(Growth& growth);

// For methods that are quadratic in a class: refuses a targeted one of more than `most` rows.
absl::Status CheckTargetSizes(const StepContext& step, size_t most);

// Makes the new rows copies of rows drawn uniformly: from `sources`, or else from the whole class.
void DrawCopies(Growth& growth, std::vector<RowId> sources = {});

// Rows of a pool, and the partners that each may move towards.
struct Segments {
  // A random point between bases[base] and a random one of its partners; a copy if it has none.
  Origin Draw(size_t base, Random& random) const {
    if (partners.k == 0) return {.parent = bases[base]};
    const RowId partner = partners[base][random.Below(partners.k)];
    return {.parent = bases[base], .partner = partner, .gap = random.Uniform()};
  }
  Origin Draw(Random& random) const { return Draw(random.Below(bases.size()), random); }

  std::vector<RowId> bases;
  NeighborLists partners;
};

using SegmentsPtr = std::shared_ptr<const Segments>;

// Joins each of `bases` to its nearest rows of the class, as many as `parameter` says. The step's
// metric applies unless another is given.
absl::StatusOr<SegmentsPtr> OwnSegments(Growth& growth, std::string_view parameter,
                                        std::vector<RowId> bases, const Metric* metric = nullptr);

// Joins each of the ascending `members` to its nearest among them.
absl::StatusOr<SegmentsPtr> SegmentsAmong(Growth& growth, std::string_view parameter,
                                          std::span<const RowId> members);

// Makes the new rows points on `segments`, with bases drawn uniformly.
void DrawOnSegments(Growth& growth, SegmentsPtr segments);

// The same, with each base making a share in proportion to its weight.
void DrawOnSegments(Growth& growth, SegmentsPtr segments, std::span<const double> weights);

// Plain SMOTE with the neighbour count in `parameter`.
absl::Status DrawSmote(Growth& growth, std::string_view parameter);

// SMOTE inside each of `clusters`, which make shares in proportion to their weights.
absl::Status DrawSmoteInClusters(Growth& growth, std::string_view parameter,
                                 std::span<const std::vector<RowId>> clusters,
                                 std::span<const double> weights);

// SMOTE with shares in proportion to each row's count of foreign neighbours.
absl::Status DrawAdasyn(Growth& growth, std::string_view parameter,
                        std::span<const uint32_t> foreign_counts, const Metric* metric = nullptr);

// For a method that finds no row to start from: warns with `reason`, then DrawSmote.
absl::Status FallBackToSmote(Growth& growth, std::string_view parameter, std::string_view reason);

// Gives each column of the new rows a fraction of its own, so that they fill boxes, not segments.
void FillBoxes(Growth& growth);

// Makes candidates until rows.count have been accepted or `most` were tried, and leaves the growth
// at the shortfall. `accept` gets a table of candidates, and marks those that may stay.
absl::Status KeepAccepted(Growth& growth, size_t most,
                          absl::FunctionRef<absl::StatusOr<RowMask>(const Table&)> accept);

Parameter KNeighborsParameter(int64_t standard = 5);

}  // namespace isoclass
