#include "client/cli/files/parquet_folder.h"

#include <algorithm>
#include <string>
#include <vector>

#include "arrow/array/array_dict.h"
#include "arrow/array/builder_binary.h"
#include "arrow/table.h"
#include "arrow/util/uri.h"
#include "client/cli/files/csv_cells.h"
#include "client/cli/files/parquet_file.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

namespace fs = std::filesystem;

struct Part {
  // Within the folder.
  std::string path;
  // From the key=value folders on the way to it.
  std::vector<std::string> keys;
  std::vector<std::string> values;
  TablePtr table;
};

Part PartAt(const fs::path& path) {
  Part part{.path = path};
  for (const std::string name : path.parent_path()) {
    const size_t equals = name.find('=');
    if (equals == std::string::npos) continue;
    part.keys.push_back(arrow::util::UriUnescape(name.substr(0, equals)));
    part.values.push_back(arrow::util::UriUnescape(name.substr(equals + 1)));
  }
  return part;
}

bool IsHidden(std::string_view name) {
  return name.starts_with('.') || (name.starts_with('_') && !absl::StrContains(name, '='));
}

absl::StatusOr<std::vector<Part>> ListParts(const fs::path& folder) {
  std::vector<Part> parts;
  try {
    fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
    for (; entry != fs::end(entry); ++entry) {
      const std::string name = entry->path().filename();
      if (name == "_delta_log" || name == ".hoodie") {
        return Invalid(
            "it is a Delta or Hudi table, whose files include deleted rows; export it "
            "as plain Parquet");
      }
      if (IsHidden(name)) {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory() && entry->file_size() > 0) {
        parts.push_back(PartAt(entry->path().lexically_relative(folder)));
      }
    }
  } catch (const fs::filesystem_error& error) {
    return Invalid("cannot read ", error.path1().string(), ": ", error.code().message());
  }
  if (parts.empty()) return Invalid("the folder has no Parquet files");
  std::ranges::sort(parts, {}, &Part::path);
  return parts;
}

// Columns may differ in order between files, and in type if a wider one holds both.
arrow::Field::MergeOptions Widening() {
  auto options = arrow::Field::MergeOptions::Permissive();
  options.promote_decimal_to_float = false;
  return options;
}

absl::Status CheckAlike(const Part& part, const Part& first) {
  if (part.keys != first.keys) return Invalid("its key=value folders differ from ", first.path);
  const auto& schema = part.table->schema();
  const auto& first_schema = first.table->schema();
  if (schema->Equals(*first_schema)) return absl::OkStatus();
  for (const auto& [one, other] :
       {std::tie(schema, first_schema), std::tie(first_schema, schema)}) {
    for (const std::string& name : one->field_names()) {
      if (!other->GetAllFieldIndices(name).empty()) continue;
      return Invalid("only one of it and ", first.path, " has the column ", Quoted(name));
    }
  }
  return FromArrow(arrow::UnifySchemas({first_schema, schema}, Widening()).status());
}

// Each file has its own dictionaries, which together may be too large for their index type.
absl::StatusOr<TablePtr> WithRoomInDictionaries(TablePtr table) {
  for (int j = 0; j < table->num_columns(); ++j) {
    const auto field = table->field(j);
    if (field->type()->id() != arrow::Type::DICTIONARY) continue;
    if (arrow::DictionaryUnifier::UnifyChunkedArray(table->column(j)).ok()) continue;
    const auto& narrow = static_cast<const arrow::DictionaryType&>(*field->type());
    const TypePtr wide = arrow::dictionary(arrow::int32(), narrow.value_type(), narrow.ordered());
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr cells, Cast(table->column(j), wide));
    ISOCLASS_ASSIGN_OR_RETURN(table, FromArrow(table->SetColumn(j, field->WithType(wide), cells)));
  }
  return table;
}

// A cell for each part, typed as those of a CSV file are.
absl::StatusOr<ChunksPtr> KeyValues(const std::vector<Part>& parts, size_t key) {
  arrow::LargeStringBuilder builder;
  for (const Part& part : parts) {
    ISOCLASS_RETURN_IF_ERROR(FromArrow(builder.Append(part.values[key])));
  }
  ISOCLASS_ASSIGN_OR_RETURN(const ArrayPtr text, FromArrow(builder.Finish()));
  if (!text->ValidateFull().ok()) return Invalid("a folder's name is not UTF-8 text");
  ColumnNote unused;
  return ReadCells(arrow::ChunkedArray(text), CellSyntax({"__HIVE_DEFAULT_PARTITION__"}, '.'),
                   unused);
}

absl::StatusOr<TablePtr> WithKeys(TablePtr table, const std::vector<Part>& parts) {
  const std::vector<std::string>& keys = parts.front().keys;
  if (keys.empty()) return table;
  std::vector<RowId> part_of_row;
  for (RowId i = 0; i < std::ssize(parts); ++i) {
    part_of_row.insert(part_of_row.end(), parts[i].table->num_rows(), i);
  }
  for (size_t key = 0; key < keys.size(); ++key) {
    // Some writers keep the column in the files too.
    if (!table->schema()->GetAllFieldIndices(keys[key]).empty()) continue;
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr values, KeyValues(parts, key));
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr cells, Take(values, part_of_row));
    ISOCLASS_ASSIGN_OR_RETURN(table, AppendColumn(*table, keys[key], cells));
  }
  return table;
}

}  // namespace

absl::StatusOr<TablePtr> ReadParquetFolder(const fs::path& folder) {
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<Part> parts, ListParts(folder));
  ISOCLASS_RETURN_IF_ERROR(ForEachIndex(parts.size(), [&](int i) -> absl::Status {
    Part& part = parts[i];
    ISOCLASS_ASSIGN_OR_RETURN(const FilePtr file, About(part.path, OpenFile(folder / part.path)));
    ISOCLASS_ASSIGN_OR_RETURN(part.table, About(part.path, ReadParquet(file)));
    return absl::OkStatus();
  }));
  std::vector<TablePtr> tables;
  bool widens = false;
  for (const Part& part : parts) {
    ISOCLASS_RETURN_IF_ERROR(WithPlace(CheckAlike(part, parts.front()), part.path));
    tables.push_back(part.table);
    widens = widens || !part.table->schema()->Equals(*tables.front()->schema());
  }
  ISOCLASS_ASSIGN_OR_RETURN(
      TablePtr table, FromArrow(arrow::ConcatenateTables(
                          tables, {.unify_schemas = widens, .field_merge_options = Widening()})));
  ISOCLASS_ASSIGN_OR_RETURN(table, WithRoomInDictionaries(std::move(table)));
  return WithKeys(std::move(table), parts);
}

}  // namespace isoclass
