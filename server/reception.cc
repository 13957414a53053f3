#include "server/reception.h"

#include <algorithm>

#include "absl/random/random.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "grpc/grpc_security_constants.h"
#include "nlohmann/json.hpp"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kRequestIdKey = "x-request-id";

std::string_view MetadataOf(const grpc::CallbackServerContext& context, const char* key) {
  const auto found = context.client_metadata().find(key);
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

// The caller's own, if it is fit to log and to send back.
std::string RequestIdFor(const grpc::CallbackServerContext& context) {
  constexpr size_t kMaxBytes = 128;
  const std::string_view given = MetadataOf(context, kRequestIdKey);
  if (!given.empty() && given.size() <= kMaxBytes &&
      std::ranges::all_of(given, absl::ascii_isgraph)) {
    return std::string(given);
  }
  thread_local absl::InsecureBitGen bits;
  return absl::StrFormat("%016x", absl::Uniform<uint64_t>(bits));
}

std::string CertifiedName(const grpc::CallbackServerContext& context) {
  const auto peer = context.auth_context();
  if (!peer) return "";
  const auto names = peer->FindPropertyValues(GRPC_X509_CN_PROPERTY_NAME);
  return names.empty() ? "" : std::string(names.front().data(), names.front().size());
}

Json LineAt(std::string_view level) {
  return {{"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone())},
          {"level", level}};
}

std::string TextOf(const Json& line) {
  return line.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

}  // namespace

absl::Status Reception::Begin(grpc::CallbackServerContext& context, CallRecord& record) {
  metrics_.BeginCall(record.rpc);
  record.request_id = RequestIdFor(context);
  record.caller = CertifiedName(context);
  if (tokens_ == nullptr) return absl::OkStatus();

  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view given = MetadataOf(context, "authorization");
  if (!absl::StartsWithIgnoreCase(given, kScheme)) {
    return absl::UnauthenticatedError("this server needs a bearer token");
  }
  const std::optional<std::string> name = tokens_->Find(given.substr(kScheme.size()));
  if (!name) return absl::UnauthenticatedError("this server does not know that token");
  if (!name->empty()) record.caller = *name;
  return absl::OkStatus();
}

grpc::Status Reception::End(grpc::CallbackServerContext& context, const CallRecord& record,
                            const absl::Status& status) {
  const absl::Duration taken = absl::Now() - record.start;
  metrics_.EndCall(record.rpc, status, taken, record.queued);
  Json line = LineAt(absl::IsInternal(status) ? "error" : "info");
  line["request_id"] = record.request_id;
  line["rpc"] = record.rpc;
  line["peer"] = context.peer();
  if (!record.caller.empty()) line["caller"] = record.caller;
  line["code"] = absl::StatusCodeToString(status.code());
  if (!status.ok()) line["reason"] = ReasonOf(status);
  if (const auto field = FieldOf(status)) line["field"] = *field;
  line["seconds"] = static_cast<double>(absl::ToInt64Microseconds(taken)) / 1e6;
  line["queue_seconds"] = static_cast<double>(absl::ToInt64Microseconds(record.queued)) / 1e6;
  line["rows_in"] = record.rows;
  line["columns"] = record.columns;
  line["reserved_bytes"] = record.reserved_bytes;
  if (record.report) {
    metrics_.RecordJob(*record.report);
    line["rows_out"] = Total(record.report->after());
    for (const StepReport& step : record.report->steps) line["methods"].push_back(step.method);
  }
  log_.Write(TextOf(line));

  context.AddTrailingMetadata(kRequestIdKey, record.request_id);
  if (const auto delay = RetryDelayOf(status)) {
    context.AddTrailingMetadata("grpc-retry-pushback-ms", std::to_string(delay->count()));
  }
  return ToGrpc(status);
}

void Reception::Warn(std::string_view message) {
  Json line = LineAt("warning");
  line["message"] = message;
  log_.Write(TextOf(line));
}

}  // namespace isoclass
