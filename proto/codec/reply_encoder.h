// Turns a finished job into the messages of a Resample reply, making added rows only as they are
// asked for.
#pragma once

#include "core/pipeline/resample.h"
#include "isoclass/v1/service.pb.h"

namespace isoclass {

class ReplyEncoder {
 public:
  ReplyEncoder(Resampling result, bool changes_only, bool plain);

  const Report& report() const { return result_.report(); }
  bool done() const { return stage_ == Stage::kDone; }

  // Overwrites `response` with the next message, reusing its memory. Requires !done().
  void Next(v1::ResampleResponse& response);

 private:
  enum class Stage : uint8_t { kSizes, kKeptBitmap, kKeptRows, kAddedRows, kReport, kDone };

  // The number of items that the current stage has to send.
  size_t StageSize() const;

  // Each of these returns how many items it covered.
  size_t EncodeKeptBitmap(v1::KeptRows& message) const;
  size_t EncodeKeptRows(v1::OutputRows& message);
  size_t EncodeAddedRows(v1::OutputRows& message);

  // Sends the first `count` rows of the scratch table.
  void EncodeScratch(size_t count, v1::OutputRows& message) const;

  Resampling result_;
  bool changes_only_;
  bool plain_;
  size_t kept_rows_;
  Table scratch_;
  Lineage lineage_;
  Stage stage_ = Stage::kSizes;
  size_t position_ = 0;
  // The next input row to look at while sending those that stay.
  size_t input_row_ = 0;
};

}  // namespace isoclass
