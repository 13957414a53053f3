#include "client/cli/commands/input.h"

#include "client/cli/tables/arrow_status.h"
#include "client/cli/tables/column_bridge.h"
#include "client/cli/tables/look_alikes.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

std::string NameOf(const std::filesystem::path& path) {
  return IsStandardStream(path) ? "standard input" : path.string();
}

absl::StatusOr<Column> ColumnNamed(const Source& source, const std::string& name, Role role) {
  const std::vector<std::string> names = source.table->ColumnNames();
  ISOCLASS_ASSIGN_OR_RETURN(const size_t j, FindColumn(names, SpelledAsIn(names, name)));
  const ChunksPtr cells = source.table->column(static_cast<int>(j));
  const ColumnKind kind = KindOf(*cells->type());
  if (kind == ColumnKind::kTime || kind == ColumnKind::kOther) {
    return Invalid("column ", Quoted(names[j]), " holds neither numbers nor text");
  }
  return ToColumn(cells, {.name = names[j], .role = role});
}

}  // namespace

absl::StatusOr<Source> Input::Read() const {
  InitializeArrow();
  ReadOptions options = reading;
  options.csv.label = roles.label;
  return About(NameOf(path), ReadTableFile(path, options));
}

absl::StatusOr<Prepared> Input::Prepare(const Source& source) const {
  return About(NameOf(path), isoclass::Prepare(source, roles));
}

absl::StatusOr<Table> Input::ReadColumns(const std::vector<std::string>& features) const {
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, Read());
  Table table{.rows = static_cast<size_t>(source.table->num_rows())};
  for (size_t i = 0; i <= features.size(); ++i) {
    ISOCLASS_ASSIGN_OR_RETURN(
        Column column,
        About(NameOf(path), i == 0 ? ColumnNamed(source, roles.label, Role::kLabel)
                                   : ColumnNamed(source, features[i - 1], Role::kFeature)));
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace isoclass
