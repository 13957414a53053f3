#include "tests/support/streams.h"

#include <fcntl.h>

#include <algorithm>

#include "proto/codec/chunk_codec.h"
#include "proto/codec/status_codec.h"

namespace isoclass::test {

Requests RequestsFor(const Table& table, const std::string& steps, size_t rows_per_chunk) {
  Requests requests(1);
  *requests[0].mutable_header()->mutable_columns() = EncodeSchema(table);
  requests[0].mutable_header()->mutable_job()->set_steps_text(steps);
  for (v1::Chunk& chunk : EncodeDictionaries(table))
    *requests.emplace_back().mutable_chunk() = chunk;
  for (size_t first = 0; first < table.rows; first += rows_per_chunk) {
    EncodeChunk(table, first, std::min(rows_per_chunk, table.rows - first),
                *requests.emplace_back().mutable_chunk());
  }
  return requests;
}

RawCall::RawCall(const std::shared_ptr<grpc::Channel>& channel, const Requests& requests)
    : stream_(v1::IsoclassService::NewStub(channel)->Resample(&context_)) {
  Write(requests);
}

void RawCall::Write(const Requests& requests) {
  for (const v1::ResampleRequest& request : requests) stream_->Write(request);
}

absl::StatusOr<Responses> RawCall::Finish() {
  stream_->WritesDone();
  return Await();
}

absl::StatusOr<Responses> RawCall::Await() {
  Responses responses;
  for (v1::ResampleResponse response; stream_->Read(&response);) responses.push_back(response);
  ISOCLASS_RETURN_IF_ERROR(FromGrpc(stream_->Finish()));
  return responses;
}

std::unique_ptr<Server> StartServer(ServerOptions options) {
  static const int kNowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  options.listen = options.metrics_listen = "127.0.0.1:0";
  return Server::Start(options, kNowhere).value();
}

}  // namespace isoclass::test
