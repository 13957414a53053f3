#include "proto/codec/status_codec.h"

#include <string>

#include "core/base/text.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace isoclass {
namespace {

// The text travels three times in trailers, which peers may refuse beyond 8 KB.
constexpr size_t kMaxMessageBytes = 1024;

std::string ReasonFor(absl::StatusCode code) {
  if (code == absl::StatusCode::kResourceExhausted) return "TOO_LARGE";
  if (code == absl::StatusCode::kFailedPrecondition) return "STRICT_WARNING";
  return absl::StatusCodeToString(code);
}

}  // namespace

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  google::rpc::Status details;
  details.set_code(status.raw_code());
  details.set_message(Utf8Prefix(status.message(), kMaxMessageBytes));

  google::rpc::ErrorInfo info;
  info.set_domain("isoclass");
  info.set_reason(ReasonFor(status.code()));
  details.add_details()->PackFrom(info);
  if (const std::optional<std::string> field = FieldOf(status)) {
    google::rpc::BadRequest request;
    google::rpc::BadRequest::FieldViolation* violation = request.add_field_violations();
    violation->set_field(*field);
    violation->set_description(details.message());
    details.add_details()->PackFrom(request);
  }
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
      return WithField(converted, request.field_violations(0).field());
    }
  }
  return converted;
}

}  // namespace isoclass
