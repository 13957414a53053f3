#include "proto/codec/upload_decoder.h"

#include <algorithm>

#include "proto/codec/job_codec.h"
#include "proto/codec/part_codec.h"
#include "proto/codec/plain_codec.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

// Bookkeeping, with the slack of the containers that hold it.
constexpr size_t kBytesPerColumn = 512;
constexpr size_t kBytesPerString = 96;

}  // namespace

absl::Status UploadDecoder::Add(const v1::ResampleRequest& request) {
  if (request.has_header()) return AddHeader(request.header());
  if (request.has_chunk()) return AddChunk(request.chunk());
  if (request.has_plain()) return AddPlain(request.plain());
  return NoPartError();
}

absl::Status UploadDecoder::NoPartError() {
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

absl::StatusOr<Plan> UploadDecoder::PlanOf(const Job& job) const {
  absl::StatusOr<Plan> plan = MakePlan(job);
  ISOCLASS_RETURN_IF_ERROR(AtField(plan.status(), "header.job"));
  if (plan->size() <= limits_.steps) return plan;
  return InvalidField("header.job", "the pipeline has ", plan->size(), " steps; the limit is ",
                      limits_.steps);
}

absl::Status UploadDecoder::AddHeader(const v1::Header& header) {
  ISOCLASS_RETURN_IF_ERROR(AddSchemaOf(header));
  absl::StatusOr<Job> job = DecodeJob(header.job());
  ISOCLASS_RETURN_IF_ERROR(AtField(job.status(), "header.job"));
  ISOCLASS_ASSIGN_OR_RETURN(plan_, PlanOf(*job));
  upload_.job = *std::move(job);
  upload_.part = DecodePart(header);
  upload_.changes_only = header.changes_only();
  return absl::OkStatus();
}

absl::Status UploadDecoder::AddSchema(const SchemaMessage& columns,
                                      std::optional<uint64_t> row_count, bool needs_label) {
  if (std::exchange(has_header_, true)) return InvalidField("header", "it was sent twice");
  if (static_cast<size_t>(columns.size()) > limits_.columns) {
    return InvalidField("header.columns", "the table has ", columns.size(),
                        " columns; the limit is ", limits_.columns);
  }
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<Field> fields, DecodeSchema(columns, needs_label));
  strings_.resize(fields.size());
  for (size_t j = 0; j < fields.size(); ++j) {
    ISOCLASS_RETURN_IF_ERROR(CheckString(fields[j].name, "header.columns"));
    string_bytes_ += kBytesPerColumn + fields[j].name.size();
    upload_.table.columns.push_back(Column::Allocate(std::move(fields[j]), 0, /*nullable=*/false));
    upload_.table.columns[j].set_dictionary(strings_[j].dictionary);
  }
  row_bytes_ = upload_.table.RowBytes();
  if (row_count > kMaxRows) {
    return InvalidField("header.row_count", *row_count, " is above the limit of ", kMaxRows);
  }
  declared_rows_ = row_count;
  return absl::OkStatus();
}

absl::Status UploadDecoder::AddChunk(const v1::Chunk& chunk) {
  Table& table = upload_.table;
  ISOCLASS_RETURN_IF_ERROR(CheckForm(/*plain=*/false));
  ISOCLASS_RETURN_IF_ERROR(CheckChunkSizes(chunk, table));
  ISOCLASS_RETURN_IF_ERROR(MakeRoom(chunk.row_count(), "chunk.row_count"));
  for (int j = 0; j < chunk.columns_size(); ++j) {
    const v1::ColumnChunk& in = chunk.columns(j);
    if (!in.validity().empty() && table.columns[j].null_flags() == nullptr) {
      ++row_bytes_;
      ISOCLASS_RETURN_IF_ERROR(ReserveTable());
      table.columns[j].AddNullFlags(capacity_, table.rows);
    }
    for (const std::string& text : in.new_strings()) {
      ISOCLASS_RETURN_IF_ERROR(CheckString(text, "chunk.columns.new_strings"));
      AppendString(j, text);
    }
  }
  ISOCLASS_RETURN_IF_ERROR(DecodeChunk(chunk, table, table.rows));
  table.rows += chunk.row_count();
  return ReserveTable();
}

absl::Status UploadDecoder::AddPlain(const v1::PlainRows& plain) {
  Table& table = upload_.table;
  ISOCLASS_RETURN_IF_ERROR(CheckForm(/*plain=*/true));
  ISOCLASS_RETURN_IF_ERROR(MakeRoom(plain.rows_size(), "plain.rows"));
  absl::Status strings_fit;
  ISOCLASS_RETURN_IF_ERROR(
      DecodePlain(plain, table, table.rows, [&](size_t column, const std::string& text) {
        strings_fit.Update(CheckString(text, "plain.rows"));
        const auto [entry, is_new] = strings_[column].codes.try_emplace(text);
        if (is_new) entry->second = AppendString(column, text);
        return entry->second;
      }));
  ISOCLASS_RETURN_IF_ERROR(strings_fit);
  table.rows += plain.rows_size();
  return ReserveTable();
}

absl::Status UploadDecoder::CheckForm(bool plain) {
  if (!has_header_) return InvalidField("header", "the first message must be the header");
  if (!std::exchange(has_form_, true)) {
    upload_.plain = plain;
    // Any plain cell may be null.
    if (plain) {
      for (Column& column : upload_.table.columns) column.AddNullFlags(0, 0);
      row_bytes_ = upload_.table.RowBytes();
    }
  }
  if (upload_.plain == plain) return absl::OkStatus();
  return InvalidField(plain ? "plain" : "chunk", "a call cannot mix chunks and plain rows");
}

absl::Status UploadDecoder::CheckString(std::string_view text, std::string_view field) const {
  if (text.size() <= limits_.string_bytes) return absl::OkStatus();
  return InvalidField(field, "a string has ", text.size(), " bytes; the limit is ",
                      limits_.string_bytes);
}

size_t UploadDecoder::bytes() const {
  // While a column moves, there are two of it.
  return (declared_rows_.value_or(capacity_) * (row_bytes_ + sizeof(double))) + string_bytes_;
}

absl::Status UploadDecoder::ReserveTable() const {
  return WithPlace(reserve_(bytes()), "no room for the table");
}

absl::Status UploadDecoder::MakeRoom(size_t more_rows, std::string_view field) {
  const size_t rows = upload_.table.rows + more_rows;
  if (rows <= capacity_) return absl::OkStatus();
  if (rows > declared_rows_.value_or(kMaxRows)) {
    return InvalidField(field, "the stream has more than ", declared_rows_.value_or(kMaxRows),
                        declared_rows_ ? " rows, which the header declared" : " rows, the limit");
  }
  capacity_ = declared_rows_.value_or(std::min(rows + (upload_.table.rows / 2), kMaxRows));
  ISOCLASS_RETURN_IF_ERROR(ReserveTable());
  Table& table = upload_.table;
  if (declared_rows_) {
    table.columns = table.AllocateLike(capacity_).columns;
    return absl::OkStatus();
  }
  for (Column& column : table.columns) {
    Column larger = column.AllocateLike(capacity_);
    larger.CopyRange(0, column, 0, table.rows);
    column = std::move(larger);
  }
  return absl::OkStatus();
}

int32_t UploadDecoder::AppendString(size_t column, const std::string& text) {
  Dictionary& dictionary = *strings_[column].dictionary;
  dictionary.push_back(text);
  // Plain rows keep a second copy, to look its code up.
  string_bytes_ += (kBytesPerString + text.size()) * (upload_.plain ? 2 : 1);
  return static_cast<int32_t>(dictionary.size() - 1);
}

}  // namespace isoclass
