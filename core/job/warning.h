// Adjustments that a job made, and things about its result that a user should know.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace isoclass {

// Programs match on these, so they never change. docs/tables.md explains each.
namespace warning_code {
inline constexpr std::string_view kClassAbsent = "class_absent";
inline constexpr std::string_view kClassSpared = "class_spared";
inline constexpr std::string_view kCountNotMet = "count_not_met";
inline constexpr std::string_view kFewerClusters = "fewer_clusters";
inline constexpr std::string_view kFewerFolds = "fewer_folds";
inline constexpr std::string_view kFewerNeighbors = "fewer_neighbors";
inline constexpr std::string_view kHeavyCleaning = "heavy_cleaning";
inline constexpr std::string_view kIdLikeFeature = "id_like_feature";
inline constexpr std::string_view kMinorityTie = "minority_tie";
inline constexpr std::string_view kMixedComponent = "mixed_component";
inline constexpr std::string_view kNeverPredicted = "never_predicted";
inline constexpr std::string_view kNoEligibleRows = "no_eligible_rows";
inline constexpr std::string_view kOutOfTime = "out_of_time";
inline constexpr std::string_view kPipelineFailed = "pipeline_failed";
inline constexpr std::string_view kSimilarLabels = "similar_labels";
inline constexpr std::string_view kSingleClassGroup = "single_class_group";
inline constexpr std::string_view kSingleRowClass = "single_row_class";
}  // namespace warning_code

struct Warning {
  std::string code;
  // A whole sentence that names the step, group and class.
  std::string message;
  std::optional<std::string> label;
  std::optional<std::string> group;
  // An index into the report's steps.
  std::optional<size_t> step;
};

// The error that `strict` makes of a warning.
absl::Status StrictError(const Warning& warning);

// For a column that RoleChoice::looks_like_id.
Warning IdLikeFeatureWarning(std::string_view column);

}  // namespace isoclass
