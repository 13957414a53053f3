#include "client/cli/files/table_file.h"

#include "absl/strings/ascii.h"
#include "arrow/io/file.h"
#include "arrow/ipc/reader.h"
#include "arrow/ipc/writer.h"
#include "client/cli/files/csv_writer.h"
#include "client/cli/tables/arrow_status.h"
#include "parquet/arrow/reader.h"
#include "parquet/arrow/writer.h"

namespace isoclass {
namespace {

using FilePtr = std::shared_ptr<arrow::io::RandomAccessFile>;
using StreamPtr = std::shared_ptr<arrow::io::OutputStream>;
using TableResult = arrow::Result<std::shared_ptr<arrow::Table>>;

constexpr int64_t kRowsPerGroup = 1 << 20;

TableResult ReadParquet(const FilePtr& file) {
  ARROW_ASSIGN_OR_RAISE(const auto reader,
                        parquet::arrow::OpenFile(file, arrow::default_memory_pool()));
  reader->set_use_threads(true);
  return reader->ReadTable();
}

TableResult ReadIpc(const FilePtr& file) {
  if (const auto reader = arrow::ipc::RecordBatchFileReader::Open(file); reader.ok()) {
    return (*reader)->ToTable();
  }
  // The stream format goes by the same extension.
  ARROW_RETURN_NOT_OK(file->Seek(0));
  ARROW_ASSIGN_OR_RAISE(const auto reader, arrow::ipc::RecordBatchStreamReader::Open(file));
  return reader->ToTable();
}

arrow::Status WriteParquet(const arrow::Table& table, const StreamPtr& stream) {
  parquet::WriterProperties::Builder properties;
  properties.compression(parquet::Compression::SNAPPY)->max_row_group_length(kRowsPerGroup);
  // New floats are all distinct, so a dictionary of them would only be built and thrown away.
  for (const auto& field : table.fields()) {
    if (arrow::is_floating(field->type()->id())) properties.disable_dictionary(field->name());
  }
  ARROW_ASSIGN_OR_RAISE(const auto writer, parquet::arrow::FileWriter::Open(
                                               *table.schema(), arrow::default_memory_pool(),
                                               stream, properties.build(),
                                               parquet::ArrowWriterProperties::Builder()
                                                   .store_schema()
                                                   ->set_use_threads(true)
                                                   ->build()));
  // Only the interface for batches encodes columns in parallel.
  for (const auto& batch : arrow::TableBatchReader(table)) {
    ARROW_RETURN_NOT_OK(batch.status());
    ARROW_RETURN_NOT_OK(writer->WriteRecordBatch(**batch));
  }
  return writer->Close();
}

arrow::Status WriteIpc(const arrow::Table& table, const StreamPtr& stream) {
  auto options = arrow::ipc::IpcWriteOptions::Defaults();
  options.unify_dictionaries = true;
  ARROW_ASSIGN_OR_RAISE(const auto writer,
                        arrow::ipc::MakeFileWriter(stream, table.schema(), options));
  ARROW_RETURN_NOT_OK(writer->WriteTable(table));
  return writer->Close();
}

}  // namespace

absl::StatusOr<FileFormat> FormatOf(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (extension == ".csv" || extension == ".txt") return FileFormat::kCsv;
  if (extension == ".tsv") return FileFormat::kTsv;
  if (extension == ".parquet" || extension == ".pq") return FileFormat::kParquet;
  if (extension == ".arrow" || extension == ".feather" || extension == ".ipc") {
    return FileFormat::kArrow;
  }
  return Invalid("the name must end in .csv, .tsv, .parquet, .arrow or .feather");
}

absl::StatusOr<Source> ReadTableFile(const std::filesystem::path& path, const CsvOptions& options) {
  ISOCLASS_ASSIGN_OR_RETURN(const FileFormat format, FormatOf(path));
  if (std::error_code error; !std::filesystem::exists(path, error)) {
    return Invalid(error ? error.message() : "there is no such file");
  }
  ISOCLASS_ASSIGN_OR_RETURN(const FilePtr file, FromArrow(arrow::io::ReadableFile::Open(path)));
  if (IsText(format)) {
    ISOCLASS_ASSIGN_OR_RETURN(const int64_t size, FromArrow(file->GetSize()));
    ISOCLASS_ASSIGN_OR_RETURN(const auto text, FromArrow(file->Read(size)));
    return ReadCsv(text, options);
  }
  Source source;
  ISOCLASS_ASSIGN_OR_RETURN(
      source.table, FromArrow(format == FileFormat::kParquet ? ReadParquet(file) : ReadIpc(file)));
  // Arrow trusts an Arrow file's offsets until asked.
  if (format == FileFormat::kArrow)
    ISOCLASS_RETURN_IF_ERROR(FromArrow(source.table->ValidateFull()));
  return source;
}

absl::Status WriteTable(const arrow::Table& table, FileFormat format, char separator,
                        const StreamPtr& stream) {
  if (format == FileFormat::kParquet) return FromArrow(WriteParquet(table, stream));
  if (format == FileFormat::kArrow) return FromArrow(WriteIpc(table, stream));
  return WriteCsv(table, format == FileFormat::kTsv ? '\t' : separator, *stream);
}

}  // namespace isoclass
