#include "server/resample_call.h"

#include <deque>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "core/pipeline/resample.h"
#include "grpcpp/impl/proto_utils.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/reply_encoder.h"
#include "proto/codec/status_codec.h"
#include "proto/codec/upload_decoder.h"

namespace isoclass {
namespace {

grpc::ByteBuffer Serialize(const v1::ResampleResponse& response) {
  grpc::Slice slice(response.ByteSizeLong());
  response.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

// Reads happen one at a time, and then production does, so each has its members to itself. Only
// the queue of messages to write is shared. Production runs about a chunk ahead of the client.
class ResampleCall final : public RawReactor, public std::enable_shared_from_this<ResampleCall> {
 public:
  ResampleCall(grpc::CallbackServerContext* context, const CallResources& resources)
      : context_(context),
        resources_(resources),
        start_(resources.metrics.BeginCall(Rpc::kResample)),
        upload_(resources.memory_limit) {}

  void Start() {
    self_ = shared_from_this();
    StartRead(&incoming_);
  }

  void OnReadDone(bool ok) override {
    absl::Status status = ok ? CatchingBadAlloc([&] { return Receive(); }) : absl::OkStatus();
    if (ok && status.ok()) {
      StartRead(&incoming_);
      return;
    }
    const absl::MutexLock lock(mutex_);
    status_ = context_->IsCancelled() ? Abandoned() : std::move(status);
    Advance();
  }

  void OnWriteDone(bool ok) override {
    const absl::MutexLock lock(mutex_);
    writing_ = false;
    outgoing_.pop_front();
    if (!ok) {
      status_.Update(Abandoned());
      stop_.request_stop();
    }
    Advance();
  }

  // Some read, write or task is always under way, and its end finishes the call.
  void OnCancel() override { stop_.request_stop(); }

  void OnDone() override { self_.reset(); }

 private:
  absl::Status Receive() {
    using Traits = grpc::SerializationTraits<v1::ResampleRequest>;
    if (!Traits::Deserialize(&incoming_, &request_).ok()) {
      return InvalidField("part",
                          "a message is not a ResampleRequest, or has a string that is "
                          "not UTF-8");
    }
    return upload_.Add(request_);
  }

  absl::Status Abandoned() const {
    return context_->deadline() <= std::chrono::system_clock::now()
               ? absl::DeadlineExceededError("the deadline passed")
               : absl::CancelledError("the call was cancelled");
  }

  // Starts whatever can start now.
  void Advance() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (stop_.stop_requested()) status_.Update(Abandoned());
    if (!status_.ok()) {
      if (!writing_ && !producing_) Finish(End());
      return;
    }
    if (!producing_ && !produced_all_ && outgoing_.size() <= 1) {
      producing_ = true;
      resources_.pool.Submit([self = shared_from_this()] { self->Produce(); });
    }
    if (writing_ || outgoing_.empty()) return;
    if (produced_all_ && outgoing_.size() == 1) {
      StartWriteAndFinish(&outgoing_.front(), {}, End());
    } else {
      writing_ = true;
      StartWrite(&outgoing_.front());
    }
  }

  grpc::Status End() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (status_.ok()) resources_.metrics.RecordJob(reply_->report());
    resources_.metrics.EndCall(Rpc::kResample, start_, status_.code());
    return ToGrpc(status_);
  }

  // Runs on the pool.
  void Produce() {
    std::vector<grpc::ByteBuffer> messages;
    const absl::Status status = CatchingBadAlloc([&]() -> absl::Status {
      if (!reply_) ISOCLASS_RETURN_IF_ERROR(RunJob());
      for (size_t bytes = 0; bytes < kChunkBytes / 2 && !reply_->done();) {
        reply_->Next(response_);
        bytes += messages.emplace_back(Serialize(response_)).Length();
      }
      return absl::OkStatus();
    });
    const absl::MutexLock lock(mutex_);
    producing_ = false;
    status_.Update(absl::IsCancelled(status) ? Abandoned() : status);
    produced_all_ = status.ok() && reply_->done();
    outgoing_.insert(outgoing_.end(), messages.begin(), messages.end());
    Advance();
  }

  absl::Status RunJob() {
    request_ = {};
    ISOCLASS_ASSIGN_OR_RETURN(const Upload upload, std::move(upload_).Finish());
    Monitor monitor(stop_.get_token(), [this](const Progress& progress) { Send(progress); });
    absl::StatusOr<Resampling> result =
        Resample(upload.table, upload.job, monitor, resources_.memory_limit);
    if (absl::IsInvalidArgument(result.status())) {
      return WithField(result.status(), upload.plain ? "plain" : "chunk");
    }
    ISOCLASS_RETURN_IF_ERROR(result.status());
    reply_ = std::make_unique<ReplyEncoder>(*std::move(result), upload.changes_only, upload.plain);
    return absl::OkStatus();
  }

  // Dropped if the client has not taken the last one.
  void Send(const Progress& progress) {
    v1::ResampleResponse response;
    response.mutable_progress()->set_stage(progress.stage);
    response.mutable_progress()->set_done(progress.done);
    response.mutable_progress()->set_total(progress.total);
    const absl::MutexLock lock(mutex_);
    if (!outgoing_.empty()) return;
    outgoing_.push_back(Serialize(response));
    Advance();
  }

  grpc::CallbackServerContext* const context_;
  const CallResources resources_;
  const Metrics::Clock::time_point start_;
  // gRPC's share of the ownership; a task on the pool holds another.
  std::shared_ptr<ResampleCall> self_;
  std::stop_source stop_;

  grpc::ByteBuffer incoming_;
  v1::ResampleRequest request_;
  UploadDecoder upload_;
  std::unique_ptr<ReplyEncoder> reply_;
  v1::ResampleResponse response_;

  absl::Mutex mutex_;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  // While `writing_`, the front one is gRPC's.
  std::deque<grpc::ByteBuffer> outgoing_ ABSL_GUARDED_BY(mutex_);
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  bool producing_ ABSL_GUARDED_BY(mutex_) = false;
  bool produced_all_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

RawReactor* StartResampleCall(grpc::CallbackServerContext* context,
                              const CallResources& resources) {
  const auto call = std::make_shared<ResampleCall>(context, resources);
  call->Start();
  return call.get();
}

}  // namespace isoclass
