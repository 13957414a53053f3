// Resample calls made by hand, and a server to make them to.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/table.h"
#include "grpcpp/channel.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "server/server.h"

namespace isoclass::test {

using Requests = std::vector<v1::ResampleRequest>;
using Responses = std::vector<v1::ResampleResponse>;

// A header without a row count, the dictionaries, then the rows.
Requests RequestsFor(const Table& table, const std::string& steps, size_t rows_per_chunk);

class RawCall {
 public:
  RawCall(const std::shared_ptr<grpc::Channel>& channel, const Requests& requests);

  void Write(const Requests& requests);
  void HalfClose() { stream_->WritesDone(); }
  void Cancel() { context_.TryCancel(); }

  // Reads to the end, with or without half-closing first.
  absl::StatusOr<Responses> Finish();
  absl::StatusOr<Responses> Await();

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::ResampleRequest, v1::ResampleResponse>> stream_;
};

inline absl::StatusOr<Responses> Exchange(const std::shared_ptr<grpc::Channel>& channel,
                                          const Requests& requests) {
  return RawCall(channel, requests).Finish();
}

// On free loopback ports, and without a log.
std::unique_ptr<Server> StartServer(ServerOptions options);

}  // namespace isoclass::test
