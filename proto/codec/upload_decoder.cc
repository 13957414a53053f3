#include "proto/codec/upload_decoder.h"

#include <algorithm>

#include "core/pipeline/plan.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/plain_codec.h"
#include "proto/codec/status_codec.h"

namespace isoclass {

absl::Status UploadDecoder::Add(const v1::ResampleRequest& request) {
  if (request.has_header()) return AddHeader(request.header());
  if (!has_header_) return InvalidField("header", "the first message must be the header");
  if (request.has_chunk()) return AddChunk(request.chunk());
  if (request.has_plain()) return AddPlain(request.plain());
  return InvalidField("part", "a message must hold a header, a chunk or plain rows");
}

absl::StatusOr<Upload> UploadDecoder::Finish() && {
  if (!has_header_) return InvalidField("header", "the stream ended without a header");
  const size_t rows = upload_.table.rows;
  if (declared_rows_ && rows != *declared_rows_) {
    return InvalidField("header.row_count", *declared_rows_, " rows were declared, but ", rows,
                        " were sent");
  }
  if (rows == 0) return InvalidField("chunk", "the table has no rows");
  return std::move(upload_);
}

absl::Status UploadDecoder::AddHeader(const v1::Header& header) {
  if (std::exchange(has_header_, true)) return InvalidField("header", "it was sent twice");
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<Field> fields, DecodeSchema(header.columns()));
  absl::StatusOr<Job> job = DecodeJob(header.job());
  ISOCLASS_RETURN_IF_ERROR(
      AtField(job.ok() ? MakePlan(*job).status() : job.status(), "header.job"));
  upload_.job = *std::move(job);
  upload_.changes_only = header.changes_only();

  strings_.resize(fields.size());
  for (size_t j = 0; j < fields.size(); ++j) {
    upload_.table.columns.push_back(Column::Allocate(std::move(fields[j]), 0, /*nullable=*/false));
    upload_.table.columns[j].set_dictionary(strings_[j].dictionary);
  }
  if (!header.has_row_count()) return absl::OkStatus();
  if (header.row_count() > kMaxRows) {
    return InvalidField("header.row_count", header.row_count(), " is above the limit of ",
                        kMaxRows);
  }
  declared_rows_ = header.row_count();
  return CheckMemory(header.row_count());
}

absl::Status UploadDecoder::AddChunk(const v1::Chunk& chunk) {
  Table& table = upload_.table;
  ISOCLASS_RETURN_IF_ERROR(CheckForm(/*plain=*/false));
  ISOCLASS_RETURN_IF_ERROR(CheckChunkSizes(chunk, table));
  ISOCLASS_RETURN_IF_ERROR(MakeRoom(chunk.row_count(), "chunk.row_count"));
  for (int j = 0; j < chunk.columns_size(); ++j) {
    const v1::ColumnChunk& in = chunk.columns(j);
    if (!in.validity().empty() && table.columns[j].null_flags() == nullptr) {
      Reallocate(table.columns[j], /*nullable=*/true);
    }
    for (const std::string& text : in.new_strings()) AppendString(j, text);
  }
  ISOCLASS_RETURN_IF_ERROR(DecodeChunk(chunk, table, table.rows));
  table.rows += chunk.row_count();
  return CheckMemory(table.rows);
}

absl::Status UploadDecoder::AddPlain(const v1::PlainRows& plain) {
  Table& table = upload_.table;
  ISOCLASS_RETURN_IF_ERROR(CheckForm(/*plain=*/true));
  ISOCLASS_RETURN_IF_ERROR(MakeRoom(plain.rows_size(), "plain.rows"));
  ISOCLASS_RETURN_IF_ERROR(
      DecodePlain(plain, table, table.rows, [&](size_t column, const std::string& text) {
        const auto [entry, is_new] = strings_[column].codes.try_emplace(text);
        if (is_new) entry->second = AppendString(column, text);
        return entry->second;
      }));
  table.rows += plain.rows_size();
  return CheckMemory(table.rows);
}

absl::Status UploadDecoder::CheckForm(bool plain) {
  if (!std::exchange(has_form_, true)) upload_.plain = plain;
  if (upload_.plain == plain) return absl::OkStatus();
  return InvalidField(plain ? "plain" : "chunk", "a call cannot mix chunks and plain rows");
}

absl::Status UploadDecoder::CheckMemory(size_t rows) const {
  const size_t bytes = (rows * upload_.table.RowBytes()) + string_bytes_;
  if (bytes <= memory_limit_) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat("a table of ", rows, " rows takes ", bytes,
                                                   " bytes; the server's memory limit is ",
                                                   memory_limit_));
}

absl::Status UploadDecoder::MakeRoom(size_t more_rows, std::string_view field) {
  const size_t rows = upload_.table.rows + more_rows;
  if (rows <= capacity_) return absl::OkStatus();
  if (rows > declared_rows_.value_or(kMaxRows)) {
    return InvalidField(field, "the stream has more than ", declared_rows_.value_or(kMaxRows),
                        declared_rows_ ? " rows, which the header declared" : " rows, the limit");
  }
  ISOCLASS_RETURN_IF_ERROR(CheckMemory(rows));
  // Room that is never written is never resident.
  capacity_ = declared_rows_.value_or(std::min(2 * rows, kMaxRows));
  for (Column& column : upload_.table.columns) {
    Reallocate(column, upload_.plain || column.null_flags() != nullptr);
  }
  return absl::OkStatus();
}

void UploadDecoder::Reallocate(Column& column, bool nullable) const {
  Column larger = Column::Allocate(column.field(), capacity_, nullable);
  larger.set_dictionary(strings_[&column - upload_.table.columns.data()].dictionary);
  larger.CopyRange(0, column, 0, upload_.table.rows);
  column = std::move(larger);
}

int32_t UploadDecoder::AppendString(size_t column, const std::string& text) {
  Dictionary& dictionary = *strings_[column].dictionary;
  dictionary.push_back(text);
  string_bytes_ += sizeof(std::string) + text.size();
  return static_cast<int32_t>(dictionary.size() - 1);
}

}  // namespace isoclass
