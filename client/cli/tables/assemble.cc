#include "client/cli/tables/assemble.h"

#include <algorithm>

#include "arrow/array/array_binary.h"
#include "arrow/array/builder_binary.h"
#include "arrow/array/builder_primitive.h"
#include "arrow/chunk_resolver.h"
#include "client/cli/tables/arrow_status.h"
#include "client/cli/tables/column_bridge.h"
#include "client/cli/tables/number_text.h"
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
    const TypePtr& type = source_.table->field(j)->type();
    if (real.field().is_numeric() &&
        (arrow::is_integer(type->id()) || arrow::is_floating(type->id()))) {
      if (!as_text_) return ToArrow(added, changes_.added_rows, type);
      return FromArrow(added.Visit([&]<typename T>(Cells<T> numbers) {
        return NumbersAsText(numbers, real.cells<T>(), *cells);
      }));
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
    ISOCLASS_ASSIGN_OR_RETURN(ChunksPtr numbers,
                              ToArrow(values.columns.front(), values.rows, type));
    ISOCLASS_ASSIGN_OR_RETURN(numbers, Cast(numbers, cells->type()));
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

  // An added number that is its parent's gets the parent's text.
  template <typename T>
  arrow::Result<ChunksPtr> NumbersAsText(Cells<T> added, Cells<T> real,
                                         const arrow::ChunkedArray& real_text) const {
    const arrow::ChunkResolver resolver(real_text.chunks());
    const auto text_of = [&](RowId row) {
      const arrow::ChunkLocation at = resolver.Resolve(row);
      return static_cast<const arrow::LargeStringArray&>(*real_text.chunks()[at.chunk_index])
          .GetView(at.index_in_chunk);
    };
    NumberFormatter format(source_.csv->dialect.decimal_mark);
    // In chunks, so that the text is not copied over and over as it grows.
    constexpr size_t kChunkRows = 1 << 15;
    arrow::ArrayVector chunks;
    for (size_t first = 0; first < changes_.added_rows; first += kChunkRows) {
      const size_t end = std::min(first + kChunkRows, changes_.added_rows);
      arrow::LargeStringBuilder text;
      ARROW_RETURN_NOT_OK(text.Reserve(static_cast<int64_t>(end - first)));
      for (size_t row = first; row < end; ++row) {
        const RowId parent = changes_.lineage.parent[row];
        const bool is_copy = added.is_null(row) || added[row] == real[parent];
        ARROW_RETURN_NOT_OK(text.Append(is_copy ? text_of(parent) : format(added[row])));
      }
      ARROW_ASSIGN_OR_RAISE(chunks.emplace_back(), text.Finish());
    }
    return arrow::ChunkedArray::Make(std::move(chunks));
  }

  const Source& source_;
  const Prepared& prepared_;
  const Output& changes_;
  bool as_text_;
  const arrow::Table& original_;
};

// In the order of kLineageColumns.
arrow::Result<arrow::ArrayVector> LineageColumns(const Output& changes) {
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
  arrow::ArrayVector columns;
  for (auto* builder : std::array<arrow::ArrayBuilder*, 3>{&synthetic, &parent, &partner}) {
    ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), builder->Finish());
  }
  return columns;
}

}  // namespace

absl::StatusOr<TablePtr> Assemble(const Source& source, const Prepared& prepared,
                                  const Output& changes, AssemblyOptions options) {
  const Assembler assembler(source, prepared, changes, options.as_text);
  const auto& schema = assembler.original().schema();
  arrow::ChunkedArrayVector columns(schema->num_fields());
  ISOCLASS_RETURN_IF_ERROR(ForEachIndex(columns.size(), [&](int j) -> absl::Status {
    ISOCLASS_ASSIGN_OR_RETURN(
        columns[j], About("column " + Quoted(schema->field(j)->name()), assembler.WholeColumn(j)));
    return absl::OkStatus();
  }));
  TablePtr table = arrow::Table::Make(schema, std::move(columns));
  if (!options.lineage) return table;
  ISOCLASS_ASSIGN_OR_RETURN(const arrow::ArrayVector lineage, FromArrow(LineageColumns(changes)));
  for (size_t i = 0; i < lineage.size(); ++i) {
    ISOCLASS_ASSIGN_OR_RETURN(
        table, AppendColumn(*table, std::string(kLineageColumns[i]), Chunks(lineage[i])));
  }
  return table;
}

}  // namespace isoclass
