#include "proto/codec/reply_encoder.h"

#include <algorithm>

#include "proto/codec/chunk_codec.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/plain_codec.h"

namespace isoclass {

ReplyEncoder::ReplyEncoder(Resampling result, bool changes_only, bool plain)
    : result_(std::move(result)),
      changes_only_(changes_only),
      plain_(plain),
      kept_rows_(std::ranges::count(result_.keep(), 1)) {
  const Table& input = result_.input();
  const size_t needed = std::max(changes_only ? 0 : kept_rows_, result_.added_rows());
  const size_t rows = std::min(needed, plain ? RowsPerPlainMessage(input) : RowsPerChunk(input));
  scratch_ = input.AllocateLike(rows);
  lineage_.Resize(rows);
}

size_t ReplyEncoder::StageSize() const {
  const size_t input_rows = result_.input().rows;
  if (stage_ == Stage::kKeptBitmap)
    return changes_only_ && kept_rows_ < input_rows ? input_rows : 0;
  if (stage_ == Stage::kKeptRows) return changes_only_ ? 0 : kept_rows_;
  if (stage_ == Stage::kAddedRows) return result_.added_rows();
  return 1;
}

void ReplyEncoder::Next(v1::ResampleResponse& response) {
  if (stage_ == Stage::kSizes) {
    response.mutable_sizes()->set_kept_rows(kept_rows_);
    response.mutable_sizes()->set_added_rows(result_.added_rows());
    ++position_;
  } else if (stage_ == Stage::kKeptBitmap) {
    position_ += EncodeKeptBitmap(*response.mutable_kept());
  } else if (stage_ == Stage::kKeptRows) {
    position_ += EncodeKeptRows(*response.mutable_rows());
  } else if (stage_ == Stage::kAddedRows) {
    position_ += EncodeAddedRows(*response.mutable_rows());
  } else {
    *response.mutable_report() = EncodeReport(result_.report());
    ++position_;
  }
  while (position_ == StageSize()) {
    stage_ = static_cast<Stage>(static_cast<int>(stage_) + 1);
    position_ = 0;
  }
}

size_t ReplyEncoder::EncodeKeptBitmap(v1::KeptRows& message) const {
  const size_t count =
      std::min(StageSize() - position_, plain_ ? kChunkBytes / 8 : kChunkBytes * 8);
  const std::span<const uint8_t> flags = std::span(result_.keep()).subspan(position_, count);
  message.Clear();
  message.set_row_count(count);
  if (plain_) {
    for (const RowId row : RowsIn(flags))
      message.add_plain_rows(static_cast<RowId>(position_) + row);
  } else {
    PackBits(flags, 1, *message.mutable_bitmap());
  }
  return count;
}

size_t ReplyEncoder::EncodeKeptRows(v1::OutputRows& message) {
  const size_t count = std::min(StageSize() - position_, scratch_.rows);
  for (size_t i = 0; i < count; ++input_row_) {
    lineage_.parent[i] = static_cast<RowId>(input_row_);
    i += result_.keep()[input_row_];
  }
  scratch_.CopyRows(0, result_.input(), std::span(lineage_.parent).first(count));
  EncodeScratch(count, message);
  return count;
}

size_t ReplyEncoder::EncodeAddedRows(v1::OutputRows& message) {
  const size_t count = std::min(StageSize() - position_, scratch_.rows);
  result_.WriteAdded(position_, count, scratch_, lineage_, 0);
  EncodeScratch(count, message);
  return count;
}

void ReplyEncoder::EncodeScratch(size_t count, v1::OutputRows& message) const {
  const RowId* parents = lineage_.parent.data();
  const RowId* partners = lineage_.partner.data();
  message.set_synthetic(stage_ == Stage::kAddedRows);
  if (plain_) {
    EncodePlain(scratch_, 0, count, *message.mutable_plain());
    message.mutable_plain_parents()->Assign(parents, parents + count);
    message.mutable_plain_partners()->Assign(partners, partners + count);
  } else {
    EncodeChunk(scratch_, 0, count, *message.mutable_chunk());
    const size_t bytes = count * sizeof(RowId);
    message.mutable_parents()->assign(reinterpret_cast<const char*>(parents), bytes);
    message.mutable_partners()->assign(reinterpret_cast<const char*>(partners), bytes);
  }
}

}  // namespace isoclass
