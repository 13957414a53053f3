#include "core/base/status.h"

#include "absl/strings/cord.h"

namespace isoclass {
namespace {

constexpr std::string_view kFieldPayload = "isoclass/field";

}  // namespace

absl::Status WithField(absl::Status status, std::string_view field) {
  status.SetPayload(kFieldPayload, absl::Cord(field));
  return status;
}

std::optional<std::string> FieldOf(const absl::Status& status) {
  const std::optional<absl::Cord> field = status.GetPayload(kFieldPayload);
  if (!field) return std::nullopt;
  return std::string(*field);
}

absl::Status WithPlace(const absl::Status& status, std::string_view place) {
  if (status.ok()) return status;
  absl::Status placed(status.code(), absl::StrCat(place, ": ", status.message()));
  status.ForEachPayload(
      [&](std::string_view kind, const absl::Cord& payload) { placed.SetPayload(kind, payload); });
  return placed;
}

}  // namespace isoclass
