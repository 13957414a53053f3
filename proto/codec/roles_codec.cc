#include "proto/codec/roles_codec.h"

#include <vector>

#include "core/job/warning.h"
#include "core/table/roles.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

// The wire enums list the core's values in order, after UNSPECIFIED.
static_assert(v1::COLUMN_KIND_OTHER == static_cast<int>(ColumnKind::kOther) + 1);
static_assert(v1::USAGE_CARRIED == static_cast<int>(Usage::kCarried) + 1);

absl::StatusOr<std::vector<ColumnProfile>> DecodeProfiles(const v1::ChooseRolesRequest& request) {
  std::vector<ColumnProfile> profiles;
  for (const v1::ColumnProfile& column : request.columns()) {
    if (column.kind() == v1::COLUMN_KIND_UNSPECIFIED || !v1::ColumnKind_IsValid(column.kind())) {
      return InvalidField(absl::StrCat("columns[", profiles.size(), "].kind"),
                          "a column needs a known kind");
    }
    profiles.push_back({column.name(), static_cast<ColumnKind>(column.kind() - 1), column.values(),
                        column.distinct()});
  }
  return profiles;
}

RoleOptions DecodeOptions(const v1::RoleOptions& message) {
  RoleOptions options{.label = message.label(),
                      .features = {message.features().begin(), message.features().end()},
                      .carry = {message.carry().begin(), message.carry().end()},
                      .categorical = {message.categorical().begin(), message.categorical().end()}};
  if (message.has_group()) options.group = message.group();
  return options;
}

}  // namespace

absl::StatusOr<v1::ChooseRolesResponse> AnswerChooseRoles(const v1::ChooseRolesRequest& request) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<ColumnProfile> profiles, DecodeProfiles(request));
  const absl::StatusOr<std::vector<RoleChoice>> choices =
      ChooseRoles(profiles, DecodeOptions(request.options()));
  if (!choices.ok()) return WithField(choices.status(), "options");

  v1::ChooseRolesResponse response;
  for (size_t j = 0; j < profiles.size(); ++j) {
    const RoleChoice& choice = (*choices)[j];
    v1::RoleChoice* out = response.add_choices();
    out->set_usage(static_cast<v1::Usage>(static_cast<int>(choice.usage) + 1));
    out->set_reason(choice.reason);
    out->set_guessed(choice.guessed);
    if (!choice.looks_like_id) continue;
    const Warning warning = IdLikeFeatureWarning(profiles[j].name);
    if (request.strict()) return StrictError(warning);
    *response.add_warnings() = EncodeWarning(warning);
  }
  return response;
}

}  // namespace isoclass
