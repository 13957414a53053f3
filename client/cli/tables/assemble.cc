#include "client/cli/tables/assemble.h"

#include <algorithm>

#include "arrow/array/array_binary.h"
#include "arrow/array/builder_primitive.h"
#include "client/cli/tables/arrow_status.h"
#include "client/cli/tables/column_bridge.h"
#include "core/base/text.h"
#include "core/table/codebook.h"

namespace isoclass {
namespace {

ChunksPtr Concatenate(const ChunksPtr& first, const ChunksPtr& second) {
  arrow::ArrayVector chunks = first->chunks();
  chunks.insert(chunks.end(), second->chunks().begin(), second->chunks().end());
  return std::make_shared<arrow::ChunkedArray>(std::move(chunks), first->type());
}

class Assembler {
 public:
  Assembler(const Source& source, const Prepared& prepared, const Output& changes, bool as_text)
      : source_(source),
        prepared_(prepared),
        changes_(changes),
        as_text_(as_text),
        original_(as_text ? *source.csv->cells : *source.table) {}

  const arrow::Table& original() const { return original_; }

  absl::StatusOr<ChunksPtr> WholeColumn(int j) const {
    ChunksPtr kept = original_.column(j);
    if (changes_.kept.size() < prepared_.table.rows) {
      ISOCLASS_ASSIGN_OR_RETURN(kept, Take(kept, changes_.kept));
    }
    if (changes_.added_rows == 0) return kept;
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr added, AddedCells(j));
    return Concatenate(kept, added);
  }

 private:
  absl::StatusOr<ChunksPtr> AddedCells(int j) const {
    const ChunksPtr& cells = original_.column(j);
    const std::optional<size_t> position = prepared_.positions[j];
    if (!position) return Take(cells, changes_.lineage.parent);
    const Column& real = prepared_.table.columns[*position];
    const Column& added = changes_.table.columns[*position];
    const arrow::Type::type id = cells->type()->id();
    if (real.field().is_numeric() && (arrow::is_integer(id) || arrow::is_floating(id))) {
      return ToArrow(added, changes_.added_rows, cells->type());
    }

    // Each cell is picked from the real ones, or else from the changed ones placed after them.
    std::vector<RowId> picks = changes_.lineage.parent;
    const std::vector<RowId> changed = ChangedRows(real, added);
    if (changed.empty()) return Take(cells, picks);
    if (!real.field().is_numeric()) {
      ISOCLASS_ASSIGN_OR_RETURN(const Codebook codebook, Codebook::Of(real, prepared_.table.rows));
      const std::vector<int32_t> codes = codebook.EncodeAll<int32_t>(added, changes_.added_rows);
      for (const RowId row : changed) picks[row] = codebook.FirstRow(codes[row]);
      return Take(cells, picks);
    }
    const Table values = Table{{added}, changes_.added_rows}.Take(changed);
    ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr numbers, Convert(j, values));
    for (size_t i = 0; i < changed.size(); ++i) {
      picks[changed[i]] = static_cast<RowId>(prepared_.table.rows + i);
    }
    return Take(Concatenate(cells, numbers), picks);
  }

  // The added rows whose cell is not their parent's.
  std::vector<RowId> ChangedRows(const Column& real, const Column& added) const {
    RowMask changed(changes_.added_rows);
    added.Visit([&]<typename T>(Cells<T> cells) {
      const Cells<T> parents = real.cells<T>();
      for (size_t row = 0; row < changed.size(); ++row) {
        changed[row] = !cells.is_null(row) && cells[row] != parents[changes_.lineage.parent[row]];
      }
    });
    return RowsIn(changed);
  }

  absl::StatusOr<ChunksPtr> Convert(int j, const Table& values) const {
    ISOCLASS_ASSIGN_OR_RETURN(ChunksPtr typed, ToArrow(values.columns.front(), values.rows,
                                                       source_.table->field(j)->type()));
    if (!as_text_) return typed;
    ISOCLASS_ASSIGN_OR_RETURN(ChunksPtr text, Cast(typed, arrow::large_utf8()));
    if (arrow::is_floating(typed->type()->id())) {
      for (const ArrayPtr& chunk : text->chunks()) {
        const auto bytes = static_cast<arrow::LargeStringArray&>(*chunk).value_data();
        std::ranges::replace(bytes->mutable_span_as<char>(), '.',
                             source_.csv->dialect.decimal_mark);
      }
    }
    return text;
  }

  const Source& source_;
  const Prepared& prepared_;
  const Output& changes_;
  bool as_text_;
  const arrow::Table& original_;
};

arrow::Status AppendLineage(const Output& changes, arrow::FieldVector& fields,
                            arrow::ChunkedArrayVector& columns) {
  arrow::BooleanBuilder synthetic;
  ARROW_RETURN_NOT_OK(synthetic.AppendValues(std::ssize(changes.kept), false));
  ARROW_RETURN_NOT_OK(synthetic.AppendValues(static_cast<int64_t>(changes.added_rows), true));
  arrow::Int64Builder parent;
  ARROW_RETURN_NOT_OK(parent.AppendValues(changes.kept.begin(), changes.kept.end()));
  const Lineage& added = changes.lineage;
  ARROW_RETURN_NOT_OK(parent.AppendValues(added.parent.begin(), added.parent.end()));
  arrow::Int64Builder partner;
  ARROW_RETURN_NOT_OK(partner.AppendNulls(std::ssize(changes.kept)));
  for (const RowId row : added.partner) {
    ARROW_RETURN_NOT_OK(row == kNoRow ? partner.AppendNull() : partner.Append(row));
  }
  const std::array<arrow::ArrayBuilder*, 3> builders = {&synthetic, &parent, &partner};
  for (size_t i = 0; i < builders.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(ArrayPtr array, builders[i]->Finish());
    fields.push_back(arrow::field(std::string(kLineageColumns[i]), array->type()));
    columns.push_back(Chunks(std::move(array)));
  }
  return arrow::Status::OK();
}

}  // namespace

absl::StatusOr<std::shared_ptr<arrow::Table>> Assemble(const Source& source,
                                                       const Prepared& prepared,
                                                       const Output& changes,
                                                       AssemblyOptions options) {
  const Assembler assembler(source, prepared, changes, options.as_text);
  const arrow::Schema& schema = *assembler.original().schema();
  arrow::FieldVector fields = schema.fields();
  arrow::ChunkedArrayVector columns(fields.size());
  ISOCLASS_RETURN_IF_ERROR(ForEachIndex(fields.size(), [&](int j) {
    const absl::StatusOr<ChunksPtr> column = assembler.WholeColumn(j);
    if (column.ok()) columns[j] = *column;
    return WithPlace(column.status(), "column " + Quoted(fields[j]->name()));
  }));
  if (options.lineage) ISOCLASS_RETURN_IF_ERROR(FromArrow(AppendLineage(changes, fields, columns)));
  return arrow::Table::Make(arrow::schema(std::move(fields), schema.metadata()),
                            std::move(columns));
}

}  // namespace isoclass
