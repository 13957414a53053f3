#include "client/cpp/client.h"

#include <algorithm>
#include <stop_token>

#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/reply_decoder.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

using Stream = grpc::ClientReaderWriter<v1::ResampleRequest, v1::ResampleResponse>;

// A gRPC context with the caller's deadline and cancellation.
class Call {
 public:
  explicit Call(const CallOptions& options)
      : monitor_(options.monitor != nullptr ? *options.monitor : unwatched_),
        cancel_(monitor_.stop_token(), [this] { context_.TryCancel(); }) {
    if (options.timeout) context_.set_deadline(std::chrono::system_clock::now() + *options.timeout);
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

}  // namespace

Client::Client(const std::string& address)
    : Client(grpc::CreateChannel(address, grpc::InsecureChannelCredentials())) {}

absl::StatusOr<Output> Client::Resample(const Table& table, const Job& job,
                                        const CallOptions& options) const {
  Call call(options);
  const std::unique_ptr<Stream> stream =
      v1::IsoclassService::NewStub(channel_)->Resample(call.context());
  ReplyDecoder reply(table, options.shape, call.monitor());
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

absl::StatusOr<std::vector<v1::Method>> Client::ListMethods(const CallOptions& options) const {
  Call call(options);
  v1::ListMethodsResponse response;
  ISOCLASS_RETURN_IF_ERROR(
      FromGrpc(v1::IsoclassService::NewStub(channel_)->ListMethods(call.context(), {}, &response)));
  return std::vector<v1::Method>(response.methods().begin(), response.methods().end());
}

}  // namespace isoclass
