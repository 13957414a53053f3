// Upper bounds on the bytes that a job holds beside its input. A test keeps every method within
// them.
#pragma once

#include <cstddef>
#include <span>

#include "core/pipeline/plan.h"

namespace isoclass {

// In each of these only the schema of `features` counts, not its length.

// A copy of that many rows, with their labels and lineage.
double DatasetBytes(const Table& features, size_t rows);

// One step on that many rows, of which `targeted` are in the classes that it changes.
double StepBytes(const Method& method, const Table& features, size_t rows, size_t targeted);

// The whole plan, on classes of these sizes. What grows faster than the rows, such as a table of
// all pairs, is left out: a step claims that when it comes to it.
double WorkingSet(const Plan& plan, const Table& features, const Classes& classes,
                  std::span<const size_t> sizes);

// The same before the labels are known, for a usual imbalance. This one is no bound.
double LikelyWorkingSet(const Plan& plan, const Table& features, size_t rows);

}  // namespace isoclass
