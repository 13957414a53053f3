#include "client/cli/files/table_file.h"

#include "arrow/ipc/reader.h"
#include "arrow/ipc/writer.h"
#include "client/cli/files/csv_writer.h"
#include "client/cli/files/parquet_file.h"
#include "client/cli/files/parquet_folder.h"
#include "client/cli/tables/arrow_status.h"

namespace isoclass {
namespace {

arrow::Result<TablePtr> ReadIpc(const FilePtr& file) {
  TablePtr table;
  if (const auto reader = arrow::ipc::RecordBatchFileReader::Open(file); reader.ok()) {
    ARROW_ASSIGN_OR_RAISE(table, (*reader)->ToTable());
  } else {
    // The stream format goes by the same extension.
    ARROW_RETURN_NOT_OK(file->Seek(0));
    ARROW_ASSIGN_OR_RAISE(const auto stream, arrow::ipc::RecordBatchStreamReader::Open(file));
    ARROW_ASSIGN_OR_RAISE(table, stream->ToTable());
  }
  // Arrow trusts the file's offsets until asked.
  ARROW_RETURN_NOT_OK(table->ValidateFull());
  return table;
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

absl::StatusOr<Source> ReadTableFile(const std::filesystem::path& path,
                                     const ReadOptions& options) {
  if (std::error_code error; !IsStandardStream(path)) {
    if (std::filesystem::is_directory(path, error)) {
      ISOCLASS_ASSIGN_OR_RETURN(TablePtr table, ReadParquetFolder(path));
      return Source{std::move(table)};
    }
    if (error == std::errc::no_such_file_or_directory) return Invalid("there is no such file");
  }
  ISOCLASS_ASSIGN_OR_RETURN(const FileType type, FileTypeOf(path, options.format));
  ISOCLASS_ASSIGN_OR_RETURN(const FilePtr file, OpenFile(path));
  if (type.is_text()) {
    ISOCLASS_ASSIGN_OR_RETURN(const BufferPtr bytes, ReadWhole(file, type.compression));
    return ReadCsv(bytes, options.csv);
  }
  ISOCLASS_ASSIGN_OR_RETURN(TablePtr table, type.format == FileFormat::kParquet
                                                ? ReadParquet(file)
                                                : FromArrow(ReadIpc(file)));
  return Source{std::move(table)};
}

absl::Status WriteTable(const arrow::Table& table, FileFormat format, char separator,
                        const StreamPtr& stream) {
  if (format == FileFormat::kParquet) return WriteParquet(table, stream);
  if (format == FileFormat::kArrow) return FromArrow(WriteIpc(table, stream));
  return WriteCsv(table, format == FileFormat::kTsv ? '\t' : separator, *stream);
}

}  // namespace isoclass
