#include "server/streaming_call.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/base/status.h"
#include "proto/codec/chunk_codec.h"

namespace isoclass {
namespace {

// In order.
enum class Phase : uint8_t {
  kHeader,
  kQueued,
  kUpload,
  kJob,
  kAnswer,
  kAnswered,
  kFinished,
  kDone
};

// Reactions take the lock, note what happened and call Advance, which starts whatever can start.
// Work that takes time happens outside the lock while `working_`, and has the upload, the handler
// and the record to itself. The answer is made about a chunk ahead of the client.
class StreamingCall final : public RawReactor,
                            public TimedCall,
                            public std::enable_shared_from_this<StreamingCall> {
 public:
  StreamingCall(std::string_view rpc, std::unique_ptr<Handler> handler,
                grpc::CallbackServerContext& context, const CallResources& resources)
      : context_(context),
        resources_(resources),
        // A few messages each way. A tiny budget cannot spare that, and has tiny calls.
        buffer_bytes_(std::min(8 * kChunkBytes, resources.budget.capacity() / 16)),
        record_{.rpc = rpc},
        handler_(std::move(handler)) {
    ResetUpload();
  }

  void Start() {
    const std::scoped_lock lock(mutex_);
    status_ = resources_.reception.Begin(context_, record_);
    status_.Update(resources_.calls.Add(shared_from_this()));
    Advance();
  }

  void OnReadDone(bool ok) override {
    const std::scoped_lock lock(mutex_);
    reading_ = false;
    if (context_.IsCancelled()) status_.Update(Abandoned());
    if (phase_ < Phase::kFinished && status_.ok()) {
      if (ok) {
        if (phase_ == Phase::kHeader) header_ = incoming_;
        Work([&] { return handler_->Receive(incoming_, *upload_); });
        if (status_.ok() && phase_ == Phase::kHeader) status_ = AskForMemory();
      } else {
        phase_ = Phase::kJob;
        tiny_ = handler_->IsTiny(upload_->table());
      }
    }
    Advance();
  }

  void OnWriteDone(bool ok) override {
    const std::scoped_lock lock(mutex_);
    writing_ = false;
    outgoing_.pop_front();
    if (!ok) status_.Update(Abandoned());
    Advance();
  }

  void OnCancel() override {
    const std::scoped_lock lock(mutex_);
    status_.Update(Abandoned());
    Advance();
  }

  void OnDone() override {
    const auto self = shared_from_this();
    {
      const std::scoped_lock lock(mutex_);
      phase_ = Phase::kDone;
    }
    resources_.calls.Remove(this);
  }

  void CheckTime(absl::Time now) override {
    const CallLimits& limits = resources_.limits;
    const std::scoped_lock lock(mutex_);
    if (phase_ == Phase::kDone) return;
    const bool sending = writing_ || phase_ == Phase::kFinished;
    if ((reading_ || sending) && now - waiting_since_ > limits.stall_time) {
      status_.Update(absl::DeadlineExceededError(
          absl::StrCat("the client ", sending ? "took" : "sent", " no message for ",
                       absl::FormatDuration(limits.stall_time))));
      // No status can pass a write that is stuck.
      if (sending) context_.TryCancel();
    } else if (phase_ == Phase::kQueued && now - waiting_since_ > limits.queue_time) {
      status_.Update(ServerBusy(
          absl::StrCat("no memory came free in ", absl::FormatDuration(limits.queue_time))));
    } else if (now - record_.start > limits.call_time) {
      status_.Update(absl::DeadlineExceededError(absl::StrCat(
          "the call passed the server's limit of ", absl::FormatDuration(limits.call_time))));
    }
    Advance();
  }

 private:
  absl::Status Abandoned() const {
    return context_.deadline() <= std::chrono::system_clock::now()
               ? absl::DeadlineExceededError("the deadline passed")
               : absl::CancelledError("the call was cancelled");
  }

  void ResetUpload() {
    upload_.emplace(resources_.limits.upload, [this](size_t bytes) {
      return resources_.budget.Grow(share_, buffer_bytes_ + bytes);
    });
  }

  template <typename Body>
  void Work(const Body& body) {
    working_ = true;
    mutex_.unlock();
    const absl::Status status = CatchingBadAlloc(body);
    mutex_.lock();
    working_ = false;
    status_.Update(status);
  }

  absl::Status AskForMemory() {
    record_.columns = upload_->table().columns.size();
    record_.rows = upload_->declared_rows().value_or(0);
    const size_t least = buffer_bytes_ + upload_->bytes();
    const double working = std::min(handler_->LikelyWorkingBytes(*upload_), 0x1p62);
    // The budget's lock is held when it calls back, and it may come from another call's.
    const auto pass_on = [&lane = resources_.lanes.quick, call = weak_from_this()] {
      lane.Submit(
          [call] {
            if (const auto self = call.lock()) self->OnGranted();
          },
          /*tiny=*/true);
    };
    const absl::StatusOr<bool> granted = resources_.budget.Admit(
        share_, {least, least + static_cast<size_t>(working), !upload_->declared_rows()}, pass_on);
    if (!granted.ok()) return WithPlace(granted.status(), "no room for the table");
    if (*granted) {
      phase_ = Phase::kUpload;
      header_.Clear();
    } else {
      phase_ = Phase::kQueued;
      // A wide schema takes many times its bytes on the wire, and a call that waits holds nothing.
      ResetUpload();
    }
    waiting_since_ = absl::Now();
    return absl::OkStatus();
  }

  void OnGranted() {
    const std::scoped_lock lock(mutex_);
    if (phase_ != Phase::kQueued || !status_.ok()) return;
    record_.queued += absl::Now() - waiting_since_;
    phase_ = Phase::kUpload;
    Work([&] { return handler_->Receive(header_, *upload_); });
    Advance();
  }

  void Advance() {
    if (phase_ >= Phase::kFinished) return;
    if (!status_.ok()) {
      stop_.request_stop();
      if (!working_ && !writing_) Finish(End());
      return;
    }
    if (phase_ == Phase::kHeader || phase_ == Phase::kUpload) {
      if (reading_ || working_) return;
      reading_ = true;
      waiting_since_ = absl::Now();
      StartRead(&incoming_);
      return;
    }
    const bool wants_work =
        phase_ == Phase::kJob || (phase_ == Phase::kAnswer && outgoing_.size() <= 1);
    if (wants_work && !std::exchange(submitted_, true)) {
      const bool quick = phase_ == Phase::kAnswer || handler_->IsQuick(upload_->table());
      (quick ? resources_.lanes.quick : resources_.lanes.slow)
          .Submit([self = shared_from_this(), since = absl::Now()] { self->Produce(since); },
                  tiny_);
    }
    if (writing_ || outgoing_.empty()) return;
    writing_ = true;
    waiting_since_ = absl::Now();
    if (phase_ == Phase::kAnswered && outgoing_.size() == 1) {
      StartWriteAndFinish(&outgoing_.front(), {}, End());
    } else {
      StartWrite(&outgoing_.front());
    }
  }

  // Frees the call's memory before its client can learn that it has ended.
  grpc::Status End() {
    if (phase_ == Phase::kQueued) record_.queued += absl::Now() - waiting_since_;
    phase_ = Phase::kFinished;
    waiting_since_ = absl::Now();
    if (status_.ok() && handler_->report() != nullptr) record_.report = *handler_->report();
    handler_.reset();
    upload_.reset();
    resources_.budget.Release(share_, status_.ok());
    return resources_.reception.End(context_, record_, status_);
  }

  // Runs in a lane. A call that ended while it waited there is not held up for it.
  void Produce(absl::Time submitted) {
    const std::scoped_lock lock(mutex_);
    if (!status_.ok()) return;
    const bool first = phase_ == Phase::kJob;
    if (first) record_.queued += absl::Now() - submitted;
    std::vector<grpc::ByteBuffer> messages;
    Work([&]() -> absl::Status {
      if (first) ISOCLASS_RETURN_IF_ERROR(RunJob());
      for (size_t bytes = 0; bytes < kChunkBytes / 2 && !handler_->done();) {
        bytes += messages.emplace_back(handler_->Next()).Length();
      }
      return absl::OkStatus();
    });
    submitted_ = false;
    if (status_.ok()) {
      phase_ = handler_->done() ? Phase::kAnswered : Phase::kAnswer;
      outgoing_.insert(outgoing_.end(), messages.begin(), messages.end());
    }
    Advance();
  }

  absl::Status RunJob() {
    const size_t input_bytes = buffer_bytes_ + upload_->bytes();
    ISOCLASS_ASSIGN_OR_RETURN(const Upload upload, std::move(*upload_).Finish());
    record_.rows = upload.table.rows;
    const Limits limits{.classes = resources_.limits.classes,
                        .output_rows = resources_.limits.output_rows,
                        .reserve = [&](size_t bytes) {
                          record_.reserved_bytes = input_bytes + bytes;
                          return resources_.budget.Resize(share_, input_bytes + bytes);
                        }};
    Monitor monitor(stop_.get_token(), [this](const Progress& progress) { Send(progress); });
    absl::Status status = handler_->Run(upload, monitor, limits);
    if (!absl::IsInvalidArgument(status) || FieldOf(status)) return status;
    return WithField(status, upload.plain ? "plain" : "chunk");
  }

  // Dropped if the client has not taken the last one.
  void Send(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    if (!outgoing_.empty()) return;
    outgoing_.push_back(handler_->Encode(progress));
    Advance();
  }

  grpc::CallbackServerContext& context_;
  const CallResources resources_;
  const size_t buffer_bytes_;
  std::stop_source stop_;
  MemoryBudget::Share share_;

  CallRecord record_;
  grpc::ByteBuffer incoming_;
  grpc::ByteBuffer header_;
  std::unique_ptr<Handler> handler_;
  std::optional<UploadDecoder> upload_;

  std::mutex mutex_;
  Phase phase_ = Phase::kHeader;
  absl::Status status_;
  // For the client, or for memory.
  absl::Time waiting_since_;
  // While `writing_`, the front one is gRPC's.
  std::deque<grpc::ByteBuffer> outgoing_;
  bool tiny_ = false;
  bool reading_ = false;
  bool writing_ = false;
  bool working_ = false;
  // From when a task is handed to a lane until it ends.
  bool submitted_ = false;
};

}  // namespace

RawReactor* StartStreamingCall(std::string_view rpc, std::unique_ptr<Handler> handler,
                               grpc::CallbackServerContext& context,
                               const CallResources& resources) {
  const auto call = std::make_shared<StreamingCall>(rpc, std::move(handler), context, resources);
  call->Start();
  return call.get();
}

}  // namespace isoclass
