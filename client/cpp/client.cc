#include "client/cpp/client.h"

#include <algorithm>
#include <stop_token>

#include "absl/strings/ascii.h"
#include "grpcpp/create_channel.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/address.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/reply_decoder.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

using Stream = grpc::ClientReaderWriter<v1::ResampleRequest, v1::ResampleResponse>;

// A gRPC context with the caller's deadline, token and cancellation, for one attempt.
class Call {
 public:
  Call(const CallOptions& options, Deadline deadline)
      : monitor_(options.monitor != nullptr ? *options.monitor : unwatched_),
        cancel_(monitor_.stop_token(), [this] { context_.TryCancel(); }) {
    if (deadline) context_.set_deadline(*deadline);
    if (!options.token.empty()) context_.AddMetadata("authorization", "Bearer " + options.token);
  }

  grpc::ClientContext* context() { return &context_; }
  Monitor& monitor() { return monitor_; }

 private:
  grpc::ClientContext context_;
  Monitor unwatched_;
  Monitor& monitor_;
  std::stop_callback<std::function<void()>> cancel_;
};

// Stops at the first failed write: the call has ended, and its status says why.
void Upload(const Table& table, const Job& job, Stream& stream, Monitor& monitor) {
  // Small messages wait for the next, so that a small table goes out in one piece.
  const grpc::WriteOptions coalesce = grpc::WriteOptions().set_buffer_hint();
  v1::ResampleRequest request;
  v1::Header& header = *request.mutable_header();
  *header.mutable_columns() = EncodeSchema(table);
  *header.mutable_job() = EncodeJob(job);
  header.set_row_count(table.rows);
  header.set_changes_only(true);
  if (!stream.Write(request, coalesce)) return;

  for (v1::Chunk& chunk : EncodeDictionaries(table)) {
    *request.mutable_chunk() = std::move(chunk);
    if (!stream.Write(request, coalesce)) return;
  }
  monitor.Set({.stage = "sending", .total = table.rows});
  const size_t rows_per_chunk = RowsPerChunk(table);
  for (size_t first = 0;; first += rows_per_chunk) {
    const size_t count = std::min(rows_per_chunk, table.rows - first);
    EncodeChunk(table, first, count, *request.mutable_chunk());
    if (first + count == table.rows) {
      stream.WriteLast(request, {});
      return;
    }
    if (!stream.Write(request)) return;
    monitor.Advance(count);
  }
}

absl::StatusOr<Output> ResampleOnce(const std::shared_ptr<grpc::Channel>& channel,
                                    const Table& table, const Job& job, Shape shape, Call& call) {
  const std::unique_ptr<Stream> stream =
      v1::IsoclassService::NewStub(channel)->Resample(call.context());
  ReplyDecoder reply(table, shape, call.monitor());
  const absl::Status own_status = CatchingBadAlloc([&]() -> absl::Status {
    Upload(table, job, *stream, call.monitor());
    for (v1::ResampleResponse response; stream->Read(&response);) {
      ISOCLASS_RETURN_IF_ERROR(reply.Add(response));
    }
    return absl::OkStatus();
  });
  if (!own_status.ok()) call.context()->TryCancel();
  const absl::Status call_status = FromGrpc(stream->Finish());
  ISOCLASS_RETURN_IF_ERROR(own_status);
  ISOCLASS_RETURN_IF_ERROR(call_status);
  return std::move(reply).Finish();
}

absl::Status Attempt(const CallOptions& options, absl::FunctionRef<absl::Status(Call&)> attempt) {
  Deadline deadline;
  if (options.timeout) deadline = std::chrono::system_clock::now() + *options.timeout;
  const auto stop = options.monitor != nullptr ? options.monitor->stop_token() : std::stop_token();
  return Retrying(options.retry, deadline, stop, [&] {
    Call call(options, deadline);
    return attempt(call);
  });
}

grpc::ChannelArguments ConnectionSettings(std::string_view address) {
  grpc::ChannelArguments arguments;
  arguments.SetLoadBalancingPolicyName("round_robin");
  // A proxy would take a clear token off this machine.
  if (IsLoopback(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);  // No limit.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kChunkBytes);
  // It would keep a copy of what is sent, and Retrying does its job.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // An attempt fails at once unless the channel has reconnected, so it must do that sooner.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  return arguments;
}

}  // namespace

Client::Client(const std::string& address,
               const std::shared_ptr<grpc::ChannelCredentials>& credentials)
    : Client(grpc::CreateCustomChannel(
          address, credentials ? credentials : grpc::InsecureChannelCredentials(),
          ConnectionSettings(address))) {
  if (!credentials && !IsLoopback(address)) exposed_address_ = address;
}

absl::Status Client::CheckToken(std::string_view token) const {
  if (!std::ranges::all_of(token, absl::ascii_isgraph)) {
    return Invalid("the token must be visible ASCII, without spaces or line ends");
  }
  if (token.empty() || !exposed_address_) return absl::OkStatus();
  return Invalid("a token for ", *exposed_address_, " needs TLS, or it would travel in clear text");
}

absl::StatusOr<Output> Client::Resample(const Table& table, const Job& job,
                                        const CallOptions& options) const {
  ISOCLASS_RETURN_IF_ERROR(CheckToken(options.token));
  absl::StatusOr<Output> output;
  ISOCLASS_RETURN_IF_ERROR(Attempt(options, [&](Call& call) {
    output = ResampleOnce(channel_, table, job, options.shape, call);
    return output.status();
  }));
  return output;
}

absl::StatusOr<std::vector<v1::Method>> Client::ListMethods(const CallOptions& options) const {
  ISOCLASS_RETURN_IF_ERROR(CheckToken(options.token));
  v1::ListMethodsResponse response;
  ISOCLASS_RETURN_IF_ERROR(Attempt(options, [&](Call& call) {
    return FromGrpc(
        v1::IsoclassService::NewStub(channel_)->ListMethods(call.context(), {}, &response));
  }));
  return std::vector<v1::Method>(response.methods().begin(), response.methods().end());
}

}  // namespace isoclass
