// Builds the whole result from the source and the changes that a job made.
#pragma once

#include <array>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/cli/tables/arrow_ops.h"
#include "client/cli/tables/prepare.h"
#include "core/pipeline/output.h"

namespace isoclass {

inline constexpr std::array<std::string_view, 3> kLineageColumns = {"_synthetic", "_parent",
                                                                    "_partner"};

struct AssemblyOptions {
  bool lineage = false;
  // Gives the text of a CSV source instead of typed cells.
  bool as_text = false;
};

// `changes` must have the shape kChangesOnly, and outlive the result. Any cell that equals a real
// one is taken from the source, so it keeps its exact bits or text.
absl::StatusOr<TablePtr> Assemble(const Source& source, const Prepared& prepared,
                                  const Output& changes, AssemblyOptions options);

}  // namespace isoclass
