// The few Arrow computations that the CLI needs, kept here because Arrow's headers are heavy.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "arrow/array/array_base.h"
#include "arrow/chunked_array.h"
#include "core/table/column.h"

namespace isoclass {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using ChunksPtr = std::shared_ptr<arrow::ChunkedArray>;
using TablePtr = std::shared_ptr<arrow::Table>;
using TypePtr = std::shared_ptr<arrow::DataType>;

// Under this key of a file's metadata Spark lists the columns, and it reads no others.
inline constexpr std::string_view kSparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata";

// Call once before any of the others.
void InitializeArrow();

// One array with all the cells; a copy only if there are several chunks.
absl::StatusOr<ArrayPtr> Combine(const ChunksPtr& chunks);

// Fails rather than change a value, except by rounding to a float or decimal.
absl::StatusOr<ChunksPtr> Cast(const ChunksPtr& chunks, const TypePtr& type);

absl::StatusOr<ChunksPtr> Take(const ChunksPtr& chunks, std::span<const RowId> rows);

// A DictionaryArray with int32 indices.
absl::StatusOr<ArrayPtr> DictionaryEncode(const ArrayPtr& array);

// Also drops the metadata that would hide the new column from Spark.
absl::StatusOr<TablePtr> AppendColumn(const arrow::Table& table, const std::string& name,
                                      const ChunksPtr& cells);

// All the cells of an array of large strings, end to end.
std::string_view BytesOf(const arrow::Array& strings);

inline ChunksPtr Chunks(ArrayPtr array) {
  return std::make_shared<arrow::ChunkedArray>(std::move(array));
}

// Calls `body` for each index in parallel, and returns the error of the lowest that fails.
absl::Status ForEachIndex(size_t count, absl::FunctionRef<absl::Status(int)> body);

}  // namespace isoclass
