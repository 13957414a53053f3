#include "client/cli/files/csv_cells.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "arrow/array/array_binary.h"
#include "arrow/array/builder_binary.h"
#include "arrow/array/builder_primitive.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/text.h"
#include "re2/re2.h"

namespace isoclass {
namespace {

// How many cells of a column the checks by pattern look at.
constexpr int64_t kSampleRows = 1000;

// Calls `visit` with each cell, without surrounding spaces, until it returns false.
template <typename Visit>
bool AllCells(const arrow::ChunkedArray& text, const Visit& visit) {
  for (const ArrayPtr& chunk : text.chunks()) {
    const auto& strings = static_cast<const arrow::LargeStringArray&>(*chunk);
    for (int64_t row = 0; row < strings.length(); ++row) {
      if (!visit(absl::StripAsciiWhitespace(strings.GetView(row)))) return false;
    }
  }
  return true;
}

template <typename T>
std::optional<T> ParseWhole(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size()) return std::nullopt;
  return value;
}

// Digits that a number type would not give back: a leading zero, or more than a double holds.
bool IsCode(std::string_view cell, size_t max_digits) {
  return (cell.size() > max_digits || (cell.size() > 1 && cell.front() == '0')) &&
         std::ranges::all_of(cell, absl::ascii_isdigit);
}

template <typename T>
std::optional<T> ParseInteger(std::string_view cell) {
  return IsCode(cell, std::string_view::npos) ? std::nullopt : ParseWhole<T>(cell);
}

std::optional<double> ParseFloat(std::string_view cell, char decimal_mark) {
  if (decimal_mark == '.') return ParseWhole<double>(cell);
  if (absl::StrContains(cell, '.')) return std::nullopt;
  std::string dotted(cell);
  std::ranges::replace(dotted, decimal_mark, '.');
  return ParseWhole<double>(dotted);
}

std::optional<bool> ParseBool(std::string_view cell) {
  if (absl::EqualsIgnoreCase(cell, "true")) return true;
  if (absl::EqualsIgnoreCase(cell, "false")) return false;
  return std::nullopt;
}

class ColumnReader {
 public:
  ColumnReader(const ChunksPtr& text, const std::vector<std::string>& nulls, char decimal_mark)
      : text_(*text), nulls_(nulls), decimal_mark_(decimal_mark) {}

  absl::StatusOr<ChunksPtr> Read(ColumnNote& note) {
    bool has_fraction = false;
    bool has_long_integer = false;
    const auto parse_float = [&](std::string_view cell) -> std::optional<double> {
      if (IsCode(cell, std::string_view::npos)) return std::nullopt;
      has_long_integer = has_long_integer || IsCode(cell, 18);
      has_fraction = has_fraction || !std::ranges::all_of(cell, absl::ascii_isdigit);
      return ParseFloat(cell, decimal_mark_);
    };
    if (AllCells(text_, [&](std::string_view cell) { return IsNull(cell); })) return Strings();
    if (ChunksPtr cells = Parse<arrow::Int64Builder>(ParseInteger<int64_t>)) return cells;
    if (ChunksPtr cells = Parse<arrow::UInt64Builder>(ParseInteger<uint64_t>)) return cells;
    if (ChunksPtr cells = Parse<arrow::DoubleBuilder>(parse_float)) {
      // Nothing but integers, some too long for any integer type: ids, which a double would round.
      return has_long_integer && !has_fraction ? Strings() : cells;
    }
    if (ChunksPtr cells = Parse<arrow::BooleanBuilder>(ParseBool)) return cells;

    ISOCLASS_ASSIGN_OR_RETURN(ChunksPtr strings, Strings());
    if (!LooksLikeTime()) {
      note.doubt = Doubt();
      return strings;
    }
    for (const TypePtr& type : {arrow::date32(), arrow::timestamp(arrow::TimeUnit::MICRO),
                                arrow::timestamp(arrow::TimeUnit::MICRO, "UTC")}) {
      if (absl::StatusOr<ChunksPtr> times = Cast(strings, type); times.ok()) return times;
    }
    note.looks_like_time = true;
    return strings;
  }

 private:
  bool IsNull(std::string_view cell) const {
    return cell.empty() || std::ranges::find(nulls_, cell) != nulls_.end();
  }

  // Null unless `parse` reads every cell.
  template <typename Builder, typename Parser>
  ChunksPtr Parse(const Parser& parse) const {
    Builder builder;
    if (!builder.Reserve(text_.length()).ok()) throw std::bad_alloc();
    const bool all = AllCells(text_, [&](std::string_view cell) {
      if (IsNull(cell)) {
        builder.UnsafeAppendNull();
        return true;
      }
      const auto value = parse(cell);
      if (value) builder.UnsafeAppend(*value);
      return value.has_value();
    });
    return all ? Chunks(builder.Finish().ValueOrDie()) : nullptr;
  }

  absl::StatusOr<ChunksPtr> Strings() const {
    // Among two-letter codes, NA is Namibia or North America.
    absl::flat_hash_set<std::string_view> codes;
    const bool all_codes = AllCells(text_, [&](std::string_view cell) {
      if (IsNull(cell)) return true;
      codes.insert(cell);
      return cell.size() == 2 && std::ranges::all_of(cell, absl::ascii_isupper);
    });
    const bool keeps_na = all_codes && codes.size() > 1;
    arrow::LargeStringBuilder builder;
    arrow::Status status;
    AllCells(text_, [&](std::string_view cell) {
      const bool null = IsNull(cell) && (!keeps_na || cell != "NA");
      status = null ? builder.AppendNull() : builder.Append(cell);
      return status.ok();
    });
    ISOCLASS_RETURN_IF_ERROR(FromArrow(status));
    ISOCLASS_ASSIGN_OR_RETURN(ArrayPtr array, FromArrow(builder.Finish()));
    return Chunks(std::move(array));
  }

  bool LooksLikeTime() const {
    static const LazyRE2 kTime = {
        R"((?i)([a-z]{3,9},? )?()"
        R"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(\d\d){1,2}|)"
        R"(\d\d?(st|nd|rd|th)?[-/. ]+[a-z]{3,9}[-/., ]+(\d\d){1,2}|)"
        R"([a-z]{3,9}\.? \d\d?(st|nd|rd|th)?,? \d{4}|\d{4}年\d\d?月\d\d?日|)"
        R"(\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?)([T, ]+\d\d?[:.]\d\d.*)?)"};
    int64_t values = 0;
    int64_t times = 0;
    AllCells(text_, [&](std::string_view cell) {
      if (IsNull(cell)) return true;
      times += RE2::FullMatch(cell, *kTime) ? 1 : 0;
      return ++values < kSampleRows;
    });
    return 10 * times > 9 * values;
  }

  // A column of mostly numbers is in doubt, unless it is a short list of options such as 2, 4,
  // more.
  std::string Doubt() const {
    static const LazyRE2 kFormatted = {
        R"([-+−(]?\p{Sc}? ?[-−]?(\d{1,3}([,.'’\pZ]\d{3})+|\d+)([.,]\d+)?\pZ?[%\p{Sc}]?[-)]?)"};
    constexpr size_t kMaxOptions = 10;
    absl::flat_hash_set<std::string_view> distinct_numbers;
    size_t row = 0;
    size_t numbers = 0;
    size_t formatted = 0;
    size_t words = 0;
    std::string doubt;
    const bool no_codes = AllCells(text_, [&](std::string_view cell) {
      ++row;
      if (IsNull(cell)) return true;
      if (ParseFloat(cell, decimal_mark_)) {
        ++numbers;
        if (distinct_numbers.size() <= kMaxOptions) distinct_numbers.insert(cell);
        return !IsCode(cell, std::string_view::npos);
      }
      if (doubt.empty()) doubt = absl::StrCat("row ", row - 1, " holds ", Quoted(cell));
      ++(RE2::FullMatch(cell, *kFormatted) ? formatted : words);
      // Plain text shows early.
      return words < kSampleRows || words < numbers + formatted;
    });
    if (!no_codes || numbers + formatted <= words) return "";
    const bool options = formatted == 0 && distinct_numbers.size() <= kMaxOptions && words >= 3 &&
                         10 * words > numbers;
    return options ? "" : doubt;
  }

  const arrow::ChunkedArray& text_;
  const std::vector<std::string>& nulls_;
  char decimal_mark_;
};

}  // namespace

const std::vector<std::string>& UsualNulls() {
  static const absl::NoDestructor<std::vector<std::string>> kNulls(
      {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "?"});
  return *kNulls;
}

char FindDecimalMark(const arrow::Table& cells, char separator) {
  // "1,234" could have a thousands separator, but beside semicolons it hardly ever does.
  static const LazyRE2 kFraction = {R"([-+]?\d*([.,])\d+([eE][-+]?\d+)?)"};
  static const LazyRE2 kThousands = {R"([-+]?[1-9]\d{0,2}[.,]\d{3})"};
  int64_t lead_of_commas = 0;
  for (const ChunksPtr& column : cells.columns()) {
    AllCells(*column->Slice(0, kSampleRows / 10), [&](std::string_view cell) {
      char mark = 0;
      if (!RE2::FullMatch(cell, *kFraction, &mark)) return true;
      const int weight = RE2::FullMatch(cell, *kThousands) ? (separator == ';' ? 1 : 0) : 100;
      lead_of_commas += mark == ',' ? weight : -weight;
      return true;
    });
  }
  return lead_of_commas > 0 ? ',' : '.';
}

absl::StatusOr<ChunksPtr> ReadCells(const ChunksPtr& text, const std::vector<std::string>& nulls,
                                    char decimal_mark, ColumnNote& note) {
  return ColumnReader(text, nulls, decimal_mark).Read(note);
}

}  // namespace isoclass
