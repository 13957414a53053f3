#include "server/tuning_handlers.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/pipeline/subsets.h"
#include "core/pipeline/working_set.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/status_codec.h"
#include "proto/codec/tune_codec.h"

namespace isoclass {
namespace {

// Reads the upload, and answers with response_. `kCopies` of the table are likely to be held.
template <typename Request, typename Response, int kCopies>
class TableHandler : public Handler {
 public:
  absl::Status Receive(grpc::ByteBuffer& message, UploadDecoder& upload) final {
    Request request;
    ISOCLASS_RETURN_IF_ERROR(Parse(message, request));
    if (request.has_chunk()) return upload.AddChunk(request.chunk());
    if (request.has_plain()) return upload.AddPlain(request.plain());
    if (!request.has_header()) return UploadDecoder::NoPartError();
    ISOCLASS_RETURN_IF_ERROR(upload.AddSchemaOf(request.header()));
    return ReadJob(request, upload);
  }

  double LikelyWorkingBytes(const UploadDecoder& upload) const final {
    return kCopies * DatasetBytes(upload.table(), upload.declared_rows().value_or(0));
  }

  grpc::ByteBuffer Encode(const Progress& progress) const final {
    return SerializeProgress<Response>(progress);
  }

  grpc::ByteBuffer Next() override {
    sent_ = true;
    return Serialize(response_);
  }

  bool done() const override { return sent_; }

 protected:
  virtual absl::Status ReadJob(const Request& first, const UploadDecoder& upload) = 0;

  Response& response() { return response_; }

 private:
  Response response_;
  bool sent_ = false;
};

class TuneHandler final : public TableHandler<v1::TuneRequest, v1::TuneResponse, 16> {
 public:
  bool IsQuick(const Table& /*table*/) const override { return false; }

  absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) override {
    ISOCLASS_ASSIGN_OR_RETURN(*response().mutable_tuning(),
                              AnswerTune(upload.table, job_, page_, monitor, limits));
    return absl::OkStatus();
  }

 private:
  absl::Status ReadJob(const v1::TuneRequest& first, const UploadDecoder& upload) override {
    absl::StatusOr<TuneJob> job = DecodeTuneJob(first.header().job());
    ISOCLASS_RETURN_IF_ERROR(AtField(job.status(), "header.job"));
    for (const std::string& steps : job->pipelines) {
      ISOCLASS_RETURN_IF_ERROR(upload.PlanOf({.steps = steps}).status());
    }
    job_ = *std::move(job);
    page_ = first.header().page();
    return absl::OkStatus();
  }

  TuneJob job_;
  bool page_ = false;
};

class SubsetsHandler final
    : public TableHandler<v1::DrawSubsetsRequest, v1::DrawSubsetsResponse, 3> {
 public:
  absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) override {
    ISOCLASS_ASSIGN_OR_RETURN(subsets_, DrawSubsets(upload.table, job_, monitor, limits));
    return absl::OkStatus();
  }

  grpc::ByteBuffer Next() override {
    CopyNext(subsets_.sizes, *response().mutable_subsets()->mutable_sizes());
    CopyNext(subsets_.rows, *response().mutable_subsets()->mutable_rows());
    position_ += kNumbersPerList;
    return TableHandler::Next();
  }

  bool done() const override {
    return position_ >= std::max(subsets_.sizes.size(), subsets_.rows.size());
  }

 private:
  // A number takes at most 5 bytes.
  static constexpr size_t kNumbersPerList = kChunkBytes / 10;

  absl::Status ReadJob(const v1::DrawSubsetsRequest& first,
                       const UploadDecoder& /*upload*/) override {
    absl::StatusOr<Job> job = DecodeJob(first.header().job());
    ISOCLASS_RETURN_IF_ERROR(
        AtField(job.ok() ? SubsetPlan::Of(*job).status() : job.status(), "header.job"));
    job_ = *std::move(job);
    return absl::OkStatus();
  }

  void CopyNext(const auto& list, auto& field) const {
    const auto rest = std::span(list).subspan(std::min(position_, list.size()));
    const auto part = rest.first(std::min(kNumbersPerList, rest.size()));
    field.Assign(part.begin(), part.end());
  }

  Job job_;
  Subsets subsets_;
  size_t position_ = 0;
};

class EvaluateHandler final : public TableHandler<v1::EvaluateRequest, v1::EvaluateResponse, 2> {
 public:
  absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) override {
    ISOCLASS_ASSIGN_OR_RETURN(const Evaluation evaluation,
                              Evaluate(upload.table, job_, monitor, limits));
    *response().mutable_evaluation() = EncodeEvaluation(evaluation);
    return absl::OkStatus();
  }

 private:
  absl::Status ReadJob(const v1::EvaluateRequest& first, const UploadDecoder& /*upload*/) override {
    if (first.header().has_threshold()) job_.threshold = first.header().threshold();
    if (first.header().has_positive()) job_.positive = first.header().positive();
    return absl::OkStatus();
  }

  EvaluateJob job_;
};

}  // namespace

std::unique_ptr<Handler> NewTuneHandler() { return std::make_unique<TuneHandler>(); }
std::unique_ptr<Handler> NewSubsetsHandler() { return std::make_unique<SubsetsHandler>(); }
std::unique_ptr<Handler> NewEvaluateHandler() { return std::make_unique<EvaluateHandler>(); }

}  // namespace isoclass
