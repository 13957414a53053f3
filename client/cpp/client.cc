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
#include "proto/codec/tune_codec.h"

namespace isoclass {
namespace {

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
void Upload(const Table& table, auto request, auto& stream, Monitor& monitor) {
  // Small messages wait for the next, so that a small table goes out in one piece.
  const grpc::WriteOptions coalesce = grpc::WriteOptions().set_buffer_hint();
  *request.mutable_header()->mutable_columns() = EncodeSchema(table);
  request.mutable_header()->set_row_count(table.rows);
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

// Sends `first`, which holds the job, and the table. Then gives each response to `take`.
template <typename Request, typename Response, typename Take>
absl::Status Exchange(grpc::ClientReaderWriter<Request, Response>& stream, const Request& first,
                      const Table& table, Call& call, const Take& take) {
  const absl::Status own_status = CatchingBadAlloc([&]() -> absl::Status {
    Upload(table, first, stream, call.monitor());
    for (Response response; stream.Read(&response);) ISOCLASS_RETURN_IF_ERROR(take(response));
    return absl::OkStatus();
  });
  if (!own_status.ok()) call.context()->TryCancel();
  const absl::Status call_status = FromGrpc(stream.Finish());
  return own_status.ok() ? call_status : own_status;
}

absl::StatusOr<Output> ResampleOnce(const std::shared_ptr<grpc::Channel>& channel,
                                    const Table& table, const Job& job, Shape shape, Call& call) {
  v1::ResampleRequest first;
  *first.mutable_header()->mutable_job() = EncodeJob(job);
  first.mutable_header()->set_changes_only(true);
  ReplyDecoder reply(table, shape, call.monitor());
  ISOCLASS_RETURN_IF_ERROR(
      Exchange(*v1::IsoclassService::NewStub(channel)->Resample(call.context()), first, table, call,
               [&](const v1::ResampleResponse& response) { return reply.Add(response); }));
  return std::move(reply).Finish();
}

void PassOnProgress(const auto& response, Monitor& monitor) {
  const v1::Progress& progress = response.progress();
  if (response.has_progress()) monitor.Set({progress.stage(), progress.done(), progress.total()});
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

absl::StatusOr<v1::Tuning> Client::Tune(const Table& table, const TuneJob& job, bool page,
                                        const CallOptions& options) const {
  ISOCLASS_RETURN_IF_ERROR(CheckToken(options.token));
  v1::TuneRequest first;
  *first.mutable_header()->mutable_job() = EncodeTuneJob(job);
  first.mutable_header()->set_page(page);
  v1::Tuning tuning;
  ISOCLASS_RETURN_IF_ERROR(Attempt(options, [&](Call& call) {
    return Exchange(*v1::IsoclassService::NewStub(channel_)->Tune(call.context()), first, table,
                    call, [&](const v1::TuneResponse& response) {
                      PassOnProgress(response, call.monitor());
                      if (response.has_tuning()) tuning = response.tuning();
                      return absl::OkStatus();
                    });
  }));
  if (std::cmp_less(tuning.winner(), tuning.leaderboard_size())) return tuning;
  return absl::InternalError("the server's reply is malformed: it has no winner");
}

absl::StatusOr<Subsets> Client::DrawSubsets(const Table& table, const Job& job,
                                            const CallOptions& options) const {
  ISOCLASS_RETURN_IF_ERROR(CheckToken(options.token));
  v1::DrawSubsetsRequest first;
  *first.mutable_header()->mutable_job() = EncodeJob(job);
  Subsets subsets;
  ISOCLASS_RETURN_IF_ERROR(Attempt(options, [&](Call& call) {
    subsets = {};
    return Exchange(
        *v1::IsoclassService::NewStub(channel_)->DrawSubsets(call.context()), first, table, call,
        [&](const v1::DrawSubsetsResponse& response) {
          PassOnProgress(response, call.monitor());
          std::ranges::copy(response.subsets().sizes(), std::back_inserter(subsets.sizes));
          std::ranges::copy(response.subsets().rows(), std::back_inserter(subsets.rows));
          return absl::OkStatus();
        });
  }));
  if (Total(subsets.sizes) == subsets.rows.size()) return subsets;
  return absl::InternalError("the server's reply is malformed: the subsets do not add up");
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
