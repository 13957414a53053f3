#include "server/resample_handler.h"

#include <optional>

#include "core/base/status.h"
#include "core/pipeline/resample.h"
#include "proto/codec/reply_encoder.h"

namespace isoclass {
namespace {

class ResampleHandler final : public Handler {
 public:
  absl::Status Receive(grpc::ByteBuffer& message, UploadDecoder& upload) override {
    ISOCLASS_RETURN_IF_ERROR(Parse(message, request_));
    const absl::Status status = upload.Add(request_);
    // Only a chunk's buffers are worth reusing. The other parts parse to many times their size.
    if (!request_.has_chunk() || request_.chunk().row_count() == 0) Forget();
    return status;
  }

  absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) override {
    Forget();
    ISOCLASS_ASSIGN_OR_RETURN(Resampling result,
                              Resample(upload.table, upload.job, monitor, limits, upload.part));
    reply_.emplace(std::move(result), upload.changes_only, upload.plain);
    return absl::OkStatus();
  }

  grpc::ByteBuffer Encode(const Progress& progress) const override {
    return SerializeProgress<v1::ResampleResponse>(progress);
  }

  grpc::ByteBuffer Next() override {
    reply_->Next(response_);
    return Serialize(response_);
  }

  bool done() const override { return reply_->done(); }

  const Report* report() const override { return &reply_->report(); }

 private:
  void Forget() { v1::ResampleRequest().Swap(&request_); }

  v1::ResampleRequest request_;
  v1::ResampleResponse response_;
  std::optional<ReplyEncoder> reply_;
};

}  // namespace

std::unique_ptr<Handler> NewResampleHandler() { return std::make_unique<ResampleHandler>(); }

}  // namespace isoclass
