#include "client/cli/commands/destination.h"

#include <algorithm>

#include "arrow/io/stdio.h"
#include "client/cli/files/pending_file.h"
#include "client/cli/tables/arrow_status.h"
#include "client/cli/tables/column_bridge.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

namespace fs = std::filesystem;

std::string NameOf(const fs::path& path) {
  return IsStandardStream(path) ? "standard output" : path.string();
}

bool IsInside(const fs::path& path, const fs::path& folder) {
  std::error_code ignored;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  const fs::path start = fs::canonical(folder, ignored);
  return fs::is_directory(start, ignored) && std::ranges::mismatch(start, whole).in1 == start.end();
}

absl::Status CheckWritable(const fs::path& path, const Input& input) {
  if (IsStandardStream(path)) return absl::OkStatus();
  const fs::path source = IsStandardStream(input.path) ? "/dev/stdin" : input.path;
  if (std::error_code ignored; fs::equivalent(source, path, ignored)) {
    return Invalid("the output would replace the input; give it another name");
  }
  if (IsInside(path, source)) {
    return Invalid("the output would become part of the input; put it outside that folder");
  }
  return PendingFile::Create(path).status();
}

absl::Status WriteTo(const fs::path& path,
                     absl::FunctionRef<absl::Status(const StreamPtr&)> write) {
  // This goes through std::cout, whose errors are found at the program's end.
  if (IsStandardStream(path)) return write(std::make_shared<arrow::io::StdoutStream>());
  ISOCLASS_ASSIGN_OR_RETURN(const auto file, PendingFile::Create(path));
  ISOCLASS_RETURN_IF_ERROR(write(file->stream()));
  return file->Commit();
}

}  // namespace

absl::StatusOr<FileType> Destination::Check(const Input& input) const {
  ISOCLASS_ASSIGN_OR_RETURN(const FileType type, About(NameOf(path), FileTypeOf(path, format)));
  ISOCLASS_RETURN_IF_ERROR(WithPlace(CheckWritable(path, input), NameOf(path)));
  return type;
}

absl::Status Destination::Write(const arrow::Table& table, char separator) const {
  ISOCLASS_ASSIGN_OR_RETURN(const FileType type, About(NameOf(path), FileTypeOf(path, format)));
  const auto write_table = [&](const StreamPtr& stream) {
    return WriteTable(table, type.format, separator, stream);
  };
  const auto write_bytes = [&](const StreamPtr& stream) {
    return WriteCompressed(stream, type.compression, write_table);
  };
  return WithPlace(WriteTo(path, write_bytes), NameOf(path));
}

absl::Status Destination::WriteNumbers(const Table& table) const {
  arrow::FieldVector fields;
  std::vector<ChunksPtr> columns;
  for (const Column& column : table.columns) {
    const TypePtr type = column.type() == Type::kInt32 ? arrow::int32() : arrow::float64();
    fields.push_back(arrow::field(column.name(), type));
    ISOCLASS_ASSIGN_OR_RETURN(columns.emplace_back(), ToArrow(column, table.rows, type));
  }
  return Write(*arrow::Table::Make(arrow::schema(fields), columns));
}

absl::Status CheckPage(const fs::path& path, const Input& input) {
  const std::string extension = path.extension().string();
  if (!LooselyEqual(extension, ".html") && !LooselyEqual(extension, ".htm")) {
    return Invalid(path.string(), ": a report's name must end in .html");
  }
  return WithPlace(CheckWritable(path, input), path.string());
}

absl::Status WritePage(const fs::path& path, std::string_view html) {
  const auto write = [&](const StreamPtr& stream) { return FromArrow(stream->Write(html)); };
  return WithPlace(WriteTo(path, write), path.string());
}

}  // namespace isoclass
