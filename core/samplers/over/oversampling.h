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

// One class that has to grow.
struct Growth {
  StepContext& step;
  // Its pool is the class's rows, in order. A sampler supplies the origins.
  NewRows rows;

  ClassId label() const { return rows.label; }
  size_t size() const { return rows.pool->rows(); }
};

using Grow = absl::FunctionRef<absl::Status(Growth&)>;

// Calls `grow` for each targeted class.
absl::StatusOr<Outcome> GrowEachClass(StepContext& step, Grow grow);

// The same, but a class of one row is copied instead, with a warning.
absl::StatusOr<Outcome> InterpolateEachClass(StepContext& step, Grow grow);

// Makes the new rows copies of rows drawn uniformly.
void DrawCopies(Growth& growth);

// Rows of a pool, and the partners that each may move towards.
struct Segments {
  // A random point between bases[base] and a random one of its partners.
  Origin Draw(size_t base, Random& random) const {
    const RowId partner = partners[base][random.Below(partners.k)];
    return {.parent = bases[base], .partner = partner, .gap = random.Uniform()};
  }

  std::vector<RowId> bases;
  NeighborLists partners;
};

// Joins each of `bases` to its nearest rows of the class, as many as `parameter` says. The step's
// metric applies unless another is given.
absl::StatusOr<std::shared_ptr<const Segments>> OwnSegments(Growth& growth,
                                                            std::string_view parameter,
                                                            std::vector<RowId> bases,
                                                            const Metric* metric = nullptr);

// Makes the new rows points on `segments`, with bases drawn uniformly.
void DrawOnSegments(Growth& growth, std::shared_ptr<const Segments> segments);

// Plain SMOTE with the neighbour count in `parameter`.
absl::Status DrawSmote(Growth& growth, std::string_view parameter);

// For a method that finds no row to start from: warns with `reason`, then DrawSmote.
absl::Status FallBackToSmote(Growth& growth, std::string_view parameter, std::string_view reason);

Parameter KNeighborsParameter();

}  // namespace isoclass
