// Between messages and the core's choice of roles.
#pragma once

#include "absl/status/statusor.h"
#include "isoclass/v1/service.pb.h"

namespace isoclass {

absl::StatusOr<v1::ChooseRolesResponse> AnswerChooseRoles(const v1::ChooseRolesRequest& request);

}  // namespace isoclass
