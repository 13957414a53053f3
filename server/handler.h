// What is particular to one RPC that uploads a table and streams an answer. streaming_call.h does
// the rest: access, memory, threads, timeouts, metrics and the log.
#pragma once

#include "absl/status/status.h"
#include "core/job/limits.h"
#include "core/job/monitor.h"
#include "core/pipeline/report.h"
#include "google/protobuf/message.h"
#include "grpcpp/support/byte_buffer.h"
#include "proto/codec/upload_decoder.h"

namespace isoclass {

// One for each call. Apart from Encode, its functions are called one at a time, in this order.
class Handler {
 public:
  virtual ~Handler() = default;

  // Takes one request. The first must give `upload` its header, or fail. If the call has to
  // wait for memory, that one comes a second time, with a fresh `upload`.
  virtual absl::Status Receive(grpc::ByteBuffer& message, UploadDecoder& upload) = 0;

  // What Run will probably ask `limits` to reserve, judging by the header. Waiting for that much at
  // the start spares the call a refusal later.
  virtual double LikelyWorkingBytes(const UploadDecoder& upload) const;

  // Whether Run is likely to take only a moment.
  virtual bool IsQuick(const Table& table) const;
  // Whether it is so quick that a second thread would not help.
  bool IsTiny(const Table& table) const;

  virtual absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) = 0;

  // Called from any thread during Run.
  virtual grpc::ByteBuffer Encode(const Progress& progress) const = 0;

  // The answer has at least one message. Each should take a few milliseconds at most to make.
  virtual grpc::ByteBuffer Next() = 0;
  virtual bool done() const = 0;

  // For the metrics and the log, if the RPC resamples.
  virtual const Report* report() const { return nullptr; }
};

// Empties `bytes`.
absl::Status Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message);

grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message);

template <typename Response>
grpc::ByteBuffer SerializeProgress(const Progress& progress) {
  Response response;
  response.mutable_progress()->set_stage(progress.stage);
  response.mutable_progress()->set_done(progress.done);
  response.mutable_progress()->set_total(progress.total);
  return Serialize(response);
}

}  // namespace isoclass
