#include "proto/codec/status_codec.h"

#include <string>

#include "absl/strings/cord.h"
#include "core/base/text.h"
#include "google/protobuf/util/time_util.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace isoclass {
namespace {

// The text travels three times in trailers, which peers may refuse beyond 8 KB.
constexpr size_t kMaxMessageBytes = 1024;

using google::protobuf::util::TimeUtil;

// Holds a serialized RetryInfo.
constexpr std::string_view kRetryPayload = "isoclass/retry";

std::optional<google::rpc::RetryInfo> RetryInfoOf(const absl::Status& status) {
  const std::optional<absl::Cord> payload = status.GetPayload(kRetryPayload);
  google::rpc::RetryInfo retry;
  if (!payload || !retry.ParseFromString(*payload)) return std::nullopt;
  return retry;
}

}  // namespace

std::string ReasonOf(const absl::Status& status) {
  const absl::StatusCode code = status.code();
  if (code == absl::StatusCode::kResourceExhausted)
    return RetryInfoOf(status) ? "BUSY" : "TOO_LARGE";
  if (code == absl::StatusCode::kFailedPrecondition) return "STRICT_WARNING";
  return absl::StatusCodeToString(code);
}

absl::Status BusyError(std::string_view message, std::chrono::milliseconds delay) {
  google::rpc::RetryInfo retry;
  *retry.mutable_retry_delay() = TimeUtil::MillisecondsToDuration(delay.count());
  absl::Status status = absl::ResourceExhaustedError(message);
  status.SetPayload(kRetryPayload, retry.SerializeAsCord());
  return status;
}

std::optional<std::chrono::milliseconds> RetryDelayOf(const absl::Status& status) {
  const std::optional<google::rpc::RetryInfo> retry = RetryInfoOf(status);
  if (!retry) return std::nullopt;
  return std::chrono::milliseconds(TimeUtil::DurationToMilliseconds(retry->retry_delay()));
}

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  google::rpc::Status details;
  details.set_code(status.raw_code());
  details.set_message(Utf8Prefix(status.message(), kMaxMessageBytes));

  google::rpc::ErrorInfo info;
  info.set_domain("isoclass");
  info.set_reason(ReasonOf(status));
  details.add_details()->PackFrom(info);
  if (const std::optional<std::string> field = FieldOf(status)) {
    google::rpc::BadRequest request;
    google::rpc::BadRequest::FieldViolation* violation = request.add_field_violations();
    violation->set_field(*field);
    violation->set_description(details.message());
    details.add_details()->PackFrom(request);
  }
  if (const auto retry = RetryInfoOf(status)) details.add_details()->PackFrom(*retry);
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

absl::Status FromGrpc(const grpc::Status& status) {
  absl::Status converted(static_cast<absl::StatusCode>(status.error_code()),
                         status.error_message());
  google::rpc::Status details;
  if (!details.ParseFromString(status.error_details())) return converted;
  for (const google::protobuf::Any& detail : details.details()) {
    google::rpc::BadRequest request;
    if (detail.UnpackTo(&request) && !request.field_violations().empty()) {
      converted = WithField(converted, request.field_violations(0).field());
    } else if (detail.Is<google::rpc::RetryInfo>()) {
      converted.SetPayload(kRetryPayload, absl::Cord(detail.value()));
    }
  }
  return converted;
}

}  // namespace isoclass
