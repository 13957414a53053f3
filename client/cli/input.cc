#include "client/cli/input.h"

#include <algorithm>

#include "client/cli/files/csv_cells.h"
#include "client/cli/files/pending_file.h"
#include "client/cli/tables/arrow_status.h"
#include "client/cli/tables/column_bridge.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

namespace fs = std::filesystem;

absl::Status CheckWritable(const fs::path& output, const fs::path& input) {
  if (std::error_code ignored; fs::equivalent(input, output, ignored)) {
    return Invalid(output.string(), ": the output would replace the input; give it another name");
  }
  return About(output, PendingFile::Create(output)).status();
}

absl::Status WriteFile(const fs::path& path, absl::FunctionRef<absl::Status(PendingFile&)> write) {
  ISOCLASS_ASSIGN_OR_RETURN(const auto file, About(path, PendingFile::Create(path)));
  const absl::Status written = write(*file);
  return WithPlace(written.ok() ? file->Commit() : written, path.string());
}

}  // namespace

absl::StatusOr<Source> Input::Read() const {
  ISOCLASS_RETURN_IF_ERROR(InitializeArrow());
  return About(path, ReadTableFile(path, {roles.label, nulls.value_or(UsualNulls())}));
}

absl::StatusOr<Prepared> Input::Prepare(const Source& source) const {
  return About(path, isoclass::Prepare(source, roles));
}

absl::StatusOr<Table> Input::ReadColumns(const std::vector<std::string>& features) const {
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, Read());
  const std::vector<std::string> names = source.table->ColumnNames();
  Table table{.rows = static_cast<size_t>(source.table->num_rows())};
  for (size_t i = 0; i <= features.size(); ++i) {
    ISOCLASS_ASSIGN_OR_RETURN(
        const size_t j, About(path, FindColumn(names, i == 0 ? roles.label : features[i - 1])));
    const ChunksPtr cells = source.table->column(static_cast<int>(j));
    const ColumnKind kind = KindOf(*cells->type());
    if (kind == ColumnKind::kTime || kind == ColumnKind::kOther) {
      return Invalid(path.string(), ": column ", Quoted(names[j]),
                     " holds neither numbers nor text");
    }
    ISOCLASS_ASSIGN_OR_RETURN(
        Column column,
        About(path,
              ToColumn(cells, {.name = names[j], .role = i == 0 ? Role::kLabel : Role::kFeature})));
    table.columns.push_back(std::move(column));
  }
  return table;
}

absl::StatusOr<FileFormat> Input::CheckTableOutput(const fs::path& output) const {
  ISOCLASS_ASSIGN_OR_RETURN(const FileFormat format, About(output, FormatOf(output)));
  ISOCLASS_RETURN_IF_ERROR(CheckWritable(output, path));
  return format;
}

absl::Status Input::CheckPageOutput(const fs::path& output) const {
  const std::string extension = output.extension().string();
  if (!LooselyEqual(extension, ".html") && !LooselyEqual(extension, ".htm")) {
    return Invalid(output.string(), ": a report's name must end in .html");
  }
  return CheckWritable(output, path);
}

absl::Status WriteTextFile(const fs::path& path, std::string_view text) {
  return WriteFile(path, [&](PendingFile& file) { return FromArrow(file.stream()->Write(text)); });
}

absl::Status WriteNumbersFile(const fs::path& path, const Table& table) {
  ISOCLASS_ASSIGN_OR_RETURN(const FileFormat format, About(path, FormatOf(path)));
  arrow::FieldVector fields;
  std::vector<ChunksPtr> columns;
  for (const Column& column : table.columns) {
    const TypePtr type = column.type() == Type::kInt32 ? arrow::int32() : arrow::float64();
    fields.push_back(arrow::field(column.name(), type));
    ISOCLASS_ASSIGN_OR_RETURN(columns.emplace_back(), ToArrow(column, table.rows, type));
  }
  return WriteFile(path, [&](PendingFile& file) {
    return WriteTable(*arrow::Table::Make(arrow::schema(fields), columns), format, ',',
                      file.stream());
  });
}

}  // namespace isoclass
