#include "server/tuning_handlers.h"

#include "core/base/status.h"
#include "core/pipeline/subsets.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/status_codec.h"
#include "proto/codec/tune_codec.h"
#include "server/table_handler.h"

namespace isoclass {
namespace {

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

 private:
  absl::Status ReadJob(const v1::DrawSubsetsRequest& first,
                       const UploadDecoder& /*upload*/) override {
    absl::StatusOr<Job> job = DecodeJob(first.header().job());
    ISOCLASS_RETURN_IF_ERROR(
        AtField(job.ok() ? SubsetPlan::Of(*job).status() : job.status(), "header.job"));
    job_ = *std::move(job);
    return absl::OkStatus();
  }

  bool FillPage(size_t page) override {
    v1::Subsets& message = *response().mutable_subsets();
    const bool sizes_end = CopyPage(subsets_.sizes, page, *message.mutable_sizes());
    return CopyPage(subsets_.rows, page, *message.mutable_rows()) && sizes_end;
  }

  Job job_;
  Subsets subsets_;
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
