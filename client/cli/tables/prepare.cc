#include "client/cli/tables/prepare.h"

#include "absl/container/flat_hash_set.h"
#include "client/cli/tables/column_bridge.h"
#include "client/cli/tables/look_alikes.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

// Stops at the first repeat, which in most columns comes within a few rows.
size_t CountUntilRepeat(const Column& column, size_t rows) {
  return column.Visit([&]<typename T>(Cells<T> cells) {
    absl::flat_hash_set<T> seen;
    for (size_t row = 0; row < rows; ++row) {
      if (!cells.is_null(row) && !seen.insert(cells[row]).second) break;
    }
    return seen.size();
  });
}

Field FieldFor(const std::string& name, Usage usage) {
  if (usage == Usage::kLabel) return {.name = name, .role = Role::kLabel};
  if (usage == Usage::kGroup) return {.name = name, .role = Role::kGroup};
  return {.name = name, .categorical = usage == Usage::kCategorical};
}

absl::Status CheckDoubts(const ColumnNote& note, const std::string& name, const RoleChoice& role) {
  if (!note.doubt.empty() && role.guessed) {
    return Invalid("column ", Quoted(name), " looks numeric, but ", note.doubt,
                   "; correct it, list it in --nulls, or name the column in --categorical or "
                   "--carry");
  }
  if (note.looks_like_time && role.usage == Usage::kNumeric) {
    return Invalid("column ", Quoted(name),
                   " can be a numeric feature only if its dates are written like 2024-12-31");
  }
  return absl::OkStatus();
}

RoleOptions Respelled(RoleOptions options, std::span<const std::string> names) {
  options.label = SpelledAsIn(names, options.label);
  if (options.group) options.group = SpelledAsIn(names, *options.group);
  for (auto* list : {&options.features, &options.carry, &options.categorical}) {
    for (std::string& name : *list) name = SpelledAsIn(names, name);
  }
  return options;
}

}  // namespace

absl::StatusOr<Prepared> Prepare(const Source& source, const RoleOptions& typed) {
  const arrow::Table& arrow_table = *source.table;
  const RoleOptions options = Respelled(typed, arrow_table.ColumnNames());
  const auto rows = static_cast<size_t>(arrow_table.num_rows());
  if (rows == 0) return Invalid("the table has no rows");
  if (rows > kMaxRows) return Invalid("the table has more than ", kMaxRows, " rows");

  std::vector<ColumnProfile> profiles;
  for (int j = 0; j < arrow_table.num_columns(); ++j) {
    const bool is_time = source.csv && source.csv->notes[j].looks_like_time;
    profiles.push_back({.name = arrow_table.field(j)->name(),
                        .kind = is_time ? ColumnKind::kTime : KindOf(*arrow_table.field(j)->type()),
                        .values = rows - arrow_table.column(j)->null_count()});
  }

  // Names and options settle most roles, so only the remaining columns are converted and counted.
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<RoleChoice> by_name, ChooseRoles(profiles, options));
  std::vector<absl::StatusOr<Column>> columns(profiles.size());
  ISOCLASS_RETURN_IF_ERROR(ForEachIndex(profiles.size(), [&](int j) -> absl::Status {
    ColumnProfile& profile = profiles[j];
    if (by_name[j].usage == Usage::kCarried) return absl::OkStatus();
    if (source.csv) {
      ISOCLASS_RETURN_IF_ERROR(CheckDoubts(source.csv->notes[j], profile.name, by_name[j]));
    }
    columns[j] = ToColumn(arrow_table.column(j), FieldFor(profile.name, by_name[j].usage));
    if (!columns[j].ok()) return WithPlace(columns[j].status(), "column " + Quoted(profile.name));
    profile.distinct = profile.kind == ColumnKind::kInteger ? CountUntilRepeat(*columns[j], rows)
                                                            : columns[j]->dictionary().size();
    return absl::OkStatus();
  }));

  Prepared prepared{.table = {.rows = rows}};
  ISOCLASS_ASSIGN_OR_RETURN(prepared.roles, ChooseRoles(profiles, options));
  prepared.positions.resize(profiles.size());
  for (size_t j = 0; j < profiles.size(); ++j) {
    if (prepared.roles[j].usage == Usage::kCarried) continue;
    prepared.positions[j] = prepared.table.columns.size();
    prepared.table.columns.push_back(*std::move(columns[j]));
    if (source.csv && prepared.roles[j].guessed) {
      prepared.roles[j].reason = source.csv->notes[j].remark;
    }
    if (prepared.roles[j].usage == Usage::kLabel) {
      std::ranges::move(LookAlikeWarnings(prepared.table.columns.back(), rows),
                        std::back_inserter(prepared.warnings));
    }
    if (prepared.roles[j].looks_like_id) {
      prepared.warnings.push_back(IdLikeFeatureWarning(profiles[j].name));
    }
  }
  return prepared;
}

}  // namespace isoclass
