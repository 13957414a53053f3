#include "server/part_handlers.h"

#include "proto/codec/job_codec.h"
#include "proto/codec/part_codec.h"
#include "proto/codec/status_codec.h"
#include "server/table_handler.h"

namespace isoclass {
namespace {

class NeighborsHandler final : public TableHandler<v1::NeighborsRequest, v1::NeighborsResponse, 4> {
 public:
  absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) override {
    plain_ = upload.plain;
    ISOCLASS_ASSIGN_OR_RETURN(matches_, FindNearest(upload.table, job_, monitor, limits));
    return absl::OkStatus();
  }

 private:
  bool NeedsLabel() const override { return false; }

  absl::Status ReadJob(const v1::NeighborsRequest& first,
                       const UploadDecoder& /*upload*/) override {
    ISOCLASS_ASSIGN_OR_RETURN(job_, DecodeNearestJob(first.header()));
    return absl::OkStatus();
  }

  bool FillPage(size_t page) override {
    const size_t size = kChunkBytes / sizeof(Match) / matches_.k * matches_.k;
    const std::span<const Match> rest = std::span(matches_.all).subspan(page * size);
    *response().mutable_lists() =
        EncodeNeighborLists(rest.first(std::min(size, rest.size())), matches_.k, plain_);
    return rest.size() <= size;
  }

  NearestJob job_;
  Matches matches_;
  bool plain_ = false;
};

struct StepJob {
  static absl::StatusOr<StepJob> Of(const v1::StepHeader& header, const UploadDecoder& upload) {
    absl::StatusOr<Job> job = DecodeJob(header.job());
    ISOCLASS_RETURN_IF_ERROR(AtField(job.status(), "header.job"));
    ISOCLASS_RETURN_IF_ERROR(upload.PlanOf(*job).status());
    return StepJob{*std::move(job),
                   DecodeWhole(header.whole()),
                   {header.losses().begin(), header.losses().end()}};
  }

  Job job;
  Whole whole;
  ClassCounts losses;
};

class PlanStepHandler final : public TableHandler<v1::PlanStepRequest, v1::PlanStepResponse, 1> {
 public:
  // Its table is tiny, but it may draw from a billion rows.
  bool IsQuick(const Table& /*table*/) const override { return Total(step_.whole.sizes) < 1 << 24; }

  absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) override {
    ISOCLASS_ASSIGN_OR_RETURN(
        plan_, PlanStep(upload.table, step_.job, step_.whole, step_.losses, monitor, limits));
    return absl::OkStatus();
  }

 private:
  absl::Status ReadJob(const v1::PlanStepRequest& first, const UploadDecoder& upload) override {
    ISOCLASS_ASSIGN_OR_RETURN(step_, StepJob::Of(first.header(), upload));
    return absl::OkStatus();
  }

  bool FillPage(size_t page) override {
    if (page == 0) {
      *response().mutable_plan() = EncodeStepPlan(plan_);
      return plan_.draws.empty();
    }
    const Draws& draws = plan_.draws[next_draws_];
    v1::Draws& message = *response().mutable_draws();
    message.set_label(draws.label);
    const bool kept_end = CopyPage(draws.kept, page - first_page_, *message.mutable_kept());
    if (CopyPage(draws.repeats, page - first_page_, *message.mutable_repeats()) && kept_end) {
      ++next_draws_;
      first_page_ = page + 1;
    }
    return next_draws_ == plan_.draws.size();
  }

  StepJob step_;
  StepPlan plan_;
  // The class whose draws are being sent, and the page on which they began.
  size_t next_draws_ = 0;
  size_t first_page_ = 1;
};

class ScoreRowsHandler final : public TableHandler<v1::ScoreRowsRequest, v1::ScoreRowsResponse, 4> {
 public:
  absl::Status Run(const Upload& upload, Monitor& monitor, const Limits& limits) override {
    ISOCLASS_ASSIGN_OR_RETURN(scores_,
                              ScoreRows(upload.table, step_.job, step_.whole, monitor, limits));
    return absl::OkStatus();
  }

 private:
  absl::Status ReadJob(const v1::ScoreRowsRequest& first, const UploadDecoder& upload) override {
    ISOCLASS_ASSIGN_OR_RETURN(step_, StepJob::Of(first.header(), upload));
    return absl::OkStatus();
  }

  bool FillPage(size_t page) override {
    v1::Scores& message = *response().mutable_scores();
    CopyPage(scores_.values, page, *message.mutable_values());
    return CopyPage(scores_.rows, page, *message.mutable_rows());
  }

  StepJob step_;
  Scores scores_;
};

}  // namespace

std::unique_ptr<Handler> NewNeighborsHandler() { return std::make_unique<NeighborsHandler>(); }
std::unique_ptr<Handler> NewPlanStepHandler() { return std::make_unique<PlanStepHandler>(); }
std::unique_ptr<Handler> NewScoreRowsHandler() { return std::make_unique<ScoreRowsHandler>(); }

}  // namespace isoclass
