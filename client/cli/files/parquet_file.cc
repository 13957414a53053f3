#include "client/cli/files/parquet_file.h"

#include "arrow/table.h"
#include "arrow/type_traits.h"
#include "arrow/util/key_value_metadata.h"
#include "client/cli/tables/arrow_status.h"
#include "parquet/arrow/reader.h"
#include "parquet/arrow/writer.h"

namespace isoclass {

absl::StatusOr<TablePtr> ReadParquet(const FilePtr& file) {
  parquet::arrow::FileReaderBuilder builder;
  ISOCLASS_RETURN_IF_ERROR(FromArrow(builder.Open(file)));
  parquet::ArrowReaderProperties properties(/*use_threads=*/true);
  // The file is local, so each thread reads its own columns as it needs them.
  properties.set_pre_buffer(false);
  // Spark's times are microseconds. As nanoseconds, one like 9999-12-31 would wrap around.
  const auto metadata = builder.raw_reader()->metadata()->key_value_metadata();
  if (metadata != nullptr && metadata->Contains(kSparkSchemaKey)) {
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  }
  ISOCLASS_ASSIGN_OR_RETURN(const auto reader, FromArrow(builder.properties(properties)->Build()));
  return FromArrow(reader->ReadTable());
}

absl::Status WriteParquet(const arrow::Table& table, const StreamPtr& stream) {
  constexpr int64_t kRowsPerGroup = 1 << 20;
  parquet::WriterProperties::Builder properties;
  properties.compression(parquet::Compression::SNAPPY)->max_row_group_length(kRowsPerGroup);
  // New floats are all distinct, so a dictionary of them would only be built and thrown away.
  for (const auto& field : table.fields()) {
    if (arrow::is_floating(field->type()->id())) properties.disable_dictionary(field->name());
  }
  ISOCLASS_ASSIGN_OR_RETURN(const auto writer, FromArrow(parquet::arrow::FileWriter::Open(
                                                   *table.schema(), arrow::default_memory_pool(),
                                                   stream, properties.build(),
                                                   parquet::ArrowWriterProperties::Builder()
                                                       .store_schema()
                                                       ->set_use_threads(true)
                                                       ->build())));
  // Only the interface for batches encodes columns in parallel.
  for (const auto& batch : arrow::TableBatchReader(table)) {
    ISOCLASS_RETURN_IF_ERROR(FromArrow(batch.status()));
    ISOCLASS_RETURN_IF_ERROR(FromArrow(writer->WriteRecordBatch(**batch)));
  }
  return FromArrow(writer->Close());
}

}  // namespace isoclass
