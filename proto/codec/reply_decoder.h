// Builds an Output from the messages of a changes-only Resample reply.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/pipeline/output.h"
#include "isoclass/v1/service.pb.h"

namespace isoclass {

// A reply that breaks the protocol is an INTERNAL error, and never a partial result.
class ReplyDecoder {
 public:
  // `input` is the table that was sent. It and `monitor` must outlive the decoder.
  ReplyDecoder(const Table& input, Shape shape, Monitor& monitor)
      : input_(input), shape_(shape), monitor_(monitor) {}

  absl::Status Add(const v1::ResampleResponse& response);

  absl::StatusOr<Output> Finish() &&;

 private:
  absl::Status Dispatch(const v1::ResampleResponse& response);
  absl::Status AddSizes(const v1::Sizes& sizes);
  absl::Status AddKept(const v1::KeptRows& kept);
  absl::Status AddRows(const v1::OutputRows& rows);
  // Once it is known which rows stay.
  absl::Status BeginOutput();

  const Table& input_;
  Shape shape_;
  Monitor& monitor_;
  std::optional<v1::Sizes> sizes_;
  RowMask keep_;
  std::optional<Output> output_;
  size_t rows_written_ = 0;
  std::optional<Report> report_;
};

}  // namespace isoclass
