#include "client/cli/files/csv_cells.h"

#include "arrow/array/builder_binary.h"
#include "arrow/array/builder_primitive.h"
#include "client/cli/files/text_column.h"
#include "client/cli/tables/arrow_status.h"

namespace isoclass {
namespace {

// Null unless `parse` reads every cell.
template <typename Builder, typename Parser>
ChunksPtr ParseAll(const arrow::ChunkedArray& text, const CellSyntax& syntax, const Parser& parse) {
  Builder builder;
  if (!builder.Reserve(text.length()).ok()) throw std::bad_alloc();
  const bool all = AllCells(text, [&](std::string_view cell) {
    if (syntax.IsNull(cell)) {
      builder.UnsafeAppendNull();
      return true;
    }
    typename Builder::value_type value{};
    if (!parse(cell, value)) return false;
    builder.UnsafeAppend(value);
    return true;
  });
  if (!all) return nullptr;
  ArrayPtr cells;
  if (!builder.Finish(&cells).ok()) throw std::bad_alloc();
  return Chunks(std::move(cells));
}

template <typename Builder>
ChunksPtr ParseIntegers(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
  return ParseAll<Builder>(text, syntax, [](std::string_view cell, auto& value) {
    return !IsCode(cell) && ParseNumber(cell, value);
  });
}

ChunksPtr ParseFloats(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
  return ParseAll<arrow::DoubleBuilder>(text, syntax, [&](std::string_view cell, double& value) {
    return !IsCode(cell) && syntax.ParseFloat(cell, value);
  });
}

ChunksPtr ParseBools(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
  return ParseAll<arrow::BooleanBuilder>(text, syntax, [](std::string_view cell, bool& value) {
    value = absl::EqualsIgnoreCase(cell, "true");
    return value || absl::EqualsIgnoreCase(cell, "false");
  });
}

// Among two-letter codes, NA is Namibia or North America.
bool HasTwoLetterCodes(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
  std::string_view first;
  bool several = false;
  const bool all_codes = AllCells(text, [&](std::string_view cell) {
    if (syntax.IsNull(cell)) return true;
    if (first.empty()) first = cell;
    several = several || cell != first;
    return cell.size() == 2 && std::ranges::all_of(cell, absl::ascii_isupper);
  });
  return all_codes && several;
}

absl::StatusOr<ChunksPtr> ReadStrings(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
  const bool keeps_na = HasTwoLetterCodes(text, syntax);
  int64_t bytes = 0;
  for (const ArrayPtr& chunk : text.chunks()) bytes += std::ssize(BytesOf(*chunk));
  arrow::LargeStringBuilder builder;
  ISOCLASS_RETURN_IF_ERROR(FromArrow(builder.Reserve(text.length())));
  ISOCLASS_RETURN_IF_ERROR(FromArrow(builder.ReserveData(bytes)));
  AllCells(text, [&](std::string_view cell) {
    if (syntax.IsNull(cell) && (!keeps_na || cell != "NA")) {
      builder.UnsafeAppendNull();
    } else {
      builder.UnsafeAppend(cell);
    }
    return true;
  });
  ISOCLASS_ASSIGN_OR_RETURN(ArrayPtr array, FromArrow(builder.Finish()));
  return Chunks(std::move(array));
}

}  // namespace

absl::StatusOr<ChunksPtr> ReadCells(const arrow::ChunkedArray& text, const CellSyntax& syntax,
                                    ColumnNote& note) {
  const auto is_null = [&](std::string_view cell) { return syntax.IsNull(cell); };
  if (AllCells(text, is_null)) return ReadStrings(text, syntax);
  if (ChunksPtr cells = ParseIntegers<arrow::Int64Builder>(text, syntax)) return cells;
  if (ChunksPtr cells = ParseIntegers<arrow::UInt64Builder>(text, syntax)) return cells;
  if (ChunksPtr cells = ParseFloats(text, syntax)) {
    // Nothing but digits, too many for any integer type: ids, which a double would round.
    const bool ids =
        AllCells(text, [&](std::string_view cell) { return is_null(cell) || IsDigits(cell); });
    return ids ? ReadStrings(text, syntax) : cells;
  }
  if (ChunksPtr cells = ParseBools(text, syntax)) return cells;

  ISOCLASS_ASSIGN_OR_RETURN(ChunksPtr strings, ReadStrings(text, syntax));
  if (!LooksLikeTime(text, syntax)) {
    note = NoteNumbersIn(text, syntax);
    return strings;
  }
  for (const TypePtr& type : {arrow::date32(), arrow::timestamp(arrow::TimeUnit::MICRO),
                              arrow::timestamp(arrow::TimeUnit::MICRO, "UTC")}) {
    // A cast goes on after a failure, making a message for each, so the first rows are tried first.
    if (!Cast(strings->Slice(0, 100), type).ok()) continue;
    if (absl::StatusOr<ChunksPtr> times = Cast(strings, type); times.ok()) return times;
  }
  note.looks_like_time = true;
  return strings;
}

}  // namespace isoclass
