#include "client/cli/tables/arrow_ops.h"

#include <algorithm>
#include <vector>

#include "arrow/array/array_binary.h"
#include "arrow/array/array_primitive.h"
#include "arrow/array/concatenate.h"
#include "arrow/array/util.h"
#include "arrow/compute/api_vector.h"
#include "arrow/compute/cast.h"
#include "arrow/table.h"
#include "arrow/util/key_value_metadata.h"
#include "arrow/util/utf8.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/parallel.h"

namespace isoclass {
namespace {

absl::StatusOr<ChunksPtr> TakeAtOnce(const ChunksPtr& chunks, std::span<const RowId> rows) {
  const auto indices = std::make_shared<arrow::Int32Array>(
      std::ssize(rows), arrow::Buffer::Wrap(rows.data(), rows.size()));
  ISOCLASS_ASSIGN_OR_RETURN(const arrow::Datum taken,
                            FromArrow(arrow::compute::Take(chunks, indices)));
  return taken.chunked_array();
}

}  // namespace

void InitializeArrow() { arrow::util::InitializeUTF8(); }

absl::StatusOr<ArrayPtr> Combine(const ChunksPtr& chunks) {
  if (chunks->num_chunks() == 0) return FromArrow(arrow::MakeEmptyArray(chunks->type()));
  if (chunks->num_chunks() == 1) return chunks->chunk(0);
  return FromArrow(arrow::Concatenate(chunks->chunks()));
}

absl::StatusOr<ChunksPtr> Cast(const ChunksPtr& chunks, const TypePtr& type) {
  if (chunks->type()->Equals(type)) return chunks;
  ISOCLASS_ASSIGN_OR_RETURN(const arrow::Datum cast, FromArrow(arrow::compute::Cast(chunks, type)));
  return cast.chunked_array();
}

absl::StatusOr<ChunksPtr> Take(const ChunksPtr& chunks, std::span<const RowId> rows) {
  // Arrow cannot take from its view types.
  if (const arrow::Type::type id = chunks->type()->id(); arrow::is_binary_view_like(id)) {
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr plain, Cast(chunks, arrow::large_binary()));
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr taken, Take(plain, rows));
    return Cast(taken, chunks->type());
  }
  if (chunks->num_chunks() == 1 || rows.empty() || !std::ranges::is_sorted(rows)) {
    return TakeAtOnce(chunks, rows);
  }
  // Arrow would first join all the chunks, however few rows are wanted.
  arrow::ArrayVector taken;
  int64_t first = 0;
  for (const ArrayPtr& chunk : chunks->chunks()) {
    std::vector<RowId> own(rows.begin(), std::ranges::lower_bound(rows, first + chunk->length()));
    rows = rows.subspan(own.size());
    for (RowId& row : own) row -= static_cast<RowId>(first);
    first += chunk->length();
    if (own.empty()) continue;
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr part, TakeAtOnce(Chunks(chunk), own));
    std::ranges::copy(part->chunks(), std::back_inserter(taken));
  }
  return std::make_shared<arrow::ChunkedArray>(std::move(taken), chunks->type());
}

absl::StatusOr<ArrayPtr> DictionaryEncode(const ArrayPtr& array) {
  ISOCLASS_ASSIGN_OR_RETURN(const arrow::Datum encoded,
                            FromArrow(arrow::compute::DictionaryEncode(array)));
  return encoded.make_array();
}

absl::StatusOr<TablePtr> AppendColumn(const arrow::Table& table, const std::string& name,
                                      const ChunksPtr& cells) {
  ISOCLASS_ASSIGN_OR_RETURN(
      TablePtr wider,
      FromArrow(table.AddColumn(table.num_columns(), arrow::field(name, cells->type()), cells)));
  const auto& metadata = table.schema()->metadata();
  if (metadata == nullptr || !metadata->Contains(kSparkSchemaKey)) return wider;
  const auto rest = metadata->Copy();
  ISOCLASS_RETURN_IF_ERROR(FromArrow(rest->Delete(kSparkSchemaKey)));
  return wider->ReplaceSchemaMetadata(rest);
}

std::string_view BytesOf(const arrow::Array& strings) {
  if (strings.length() == 0) return {};
  const auto& cells = static_cast<const arrow::LargeStringArray&>(strings);
  return {reinterpret_cast<const char*>(cells.raw_data()) + cells.value_offset(0),
          static_cast<size_t>(cells.total_values_length())};
}

absl::Status ForEachIndex(size_t count, absl::FunctionRef<absl::Status(int)> body) {
  std::vector<absl::Status> statuses(count);
  ParallelEach(count, [&](size_t j) { statuses[j] = body(static_cast<int>(j)); });
  for (const absl::Status& status : statuses) ISOCLASS_RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

}  // namespace isoclass
