#include "proto/codec/reply_decoder.h"

#include <algorithm>
#include <cstring>

#include "core/base/status.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/job_codec.h"

namespace isoclass {
namespace {

absl::Status Malformed(std::string_view problem) {
  return absl::InternalError(absl::StrCat("the server's reply is malformed: ", problem));
}

// Copies row indices, each of which must be from `least` to below `rows`.
absl::Status DecodeIndices(std::string_view bytes, RowId least, size_t rows, std::span<RowId> out) {
  if (bytes.size() != out.size_bytes()) return Invalid("lineage of the wrong length");
  std::memcpy(out.data(), bytes.data(), bytes.size());
  const auto valid = [&](RowId row) { return row >= least && std::cmp_less(row, rows); };
  return std::ranges::all_of(out, valid) ? absl::OkStatus() : Invalid("lineage outside the input");
}

}  // namespace

absl::Status ReplyDecoder::Add(const v1::ResampleResponse& response) {
  const absl::Status status = Dispatch(response);
  return absl::IsInvalidArgument(status) ? Malformed(status.message()) : status;
}

absl::StatusOr<Output> ReplyDecoder::Finish() && {
  if (!output_ || !report_ || rows_written_ != output_->table.rows)
    return Malformed("it ends early");
  output_->report = *std::move(report_);
  return *std::move(output_);
}

absl::Status ReplyDecoder::Dispatch(const v1::ResampleResponse& response) {
  if (response.has_sizes()) return AddSizes(response.sizes());
  if (response.has_kept()) return AddKept(response.kept());
  if (response.has_rows()) return AddRows(response.rows());
  if (response.has_report()) {
    ISOCLASS_ASSIGN_OR_RETURN(report_, DecodeReport(response.report()));
  } else if (response.has_progress()) {
    const v1::Progress& progress = response.progress();
    monitor_.Set({.stage = progress.stage(), .done = progress.done(), .total = progress.total()});
  }
  return absl::OkStatus();
}

absl::Status ReplyDecoder::AddSizes(const v1::Sizes& sizes) {
  if (sizes_) return Invalid("two sizes");
  sizes_ = sizes;
  if (sizes.kept_rows() != input_.rows) return absl::OkStatus();
  keep_.assign(input_.rows, 1);
  return BeginOutput();
}

absl::Status ReplyDecoder::AddKept(const v1::KeptRows& kept) {
  const size_t first = keep_.size();
  if (output_ || first + kept.row_count() > input_.rows ||
      kept.bitmap().size() != DivideUp(kept.row_count(), 8)) {
    return Invalid("kept rows that do not match the input");
  }
  keep_.resize(first + kept.row_count());
  UnpackBits(kept.bitmap(), 1, std::span(keep_).subspan(first));
  return keep_.size() == input_.rows ? BeginOutput() : absl::OkStatus();
}

absl::Status ReplyDecoder::BeginOutput() {
  if (!sizes_) return Invalid("kept rows before the sizes");
  ISOCLASS_ASSIGN_OR_RETURN(Output output,
                            Output::Begin(input_, keep_, sizes_->added_rows(), shape_));
  if (output.kept.size() != sizes_->kept_rows()) return Invalid("kept rows that differ in number");
  rows_written_ = output.first_added();
  monitor_.Set({.stage = "receiving", .total = output.added_rows});
  output_ = std::move(output);
  return absl::OkStatus();
}

absl::Status ReplyDecoder::AddRows(const v1::OutputRows& rows) {
  const size_t count = rows.chunk().row_count();
  if (!output_ || !rows.synthetic() || rows_written_ + count > output_->table.rows) {
    return Invalid("rows that were not announced");
  }
  ISOCLASS_RETURN_IF_ERROR(CheckChunkSizes(rows.chunk(), output_->table));
  ISOCLASS_RETURN_IF_ERROR(DecodeChunk(rows.chunk(), output_->table, rows_written_));
  Lineage& lineage = output_->lineage;
  ISOCLASS_RETURN_IF_ERROR(DecodeIndices(rows.parents(), 0, input_.rows,
                                         std::span(lineage.parent).subspan(rows_written_, count)));
  ISOCLASS_RETURN_IF_ERROR(DecodeIndices(rows.partners(), kNoRow, input_.rows,
                                         std::span(lineage.partner).subspan(rows_written_, count)));
  rows_written_ += count;
  monitor_.Advance(count);
  return absl::OkStatus();
}

}  // namespace isoclass
