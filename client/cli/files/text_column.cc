#include "client/cli/files/text_column.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "client/cli/tables/arrow_ops.h"
#include "core/base/text.h"
#include "re2/re2.h"

namespace isoclass {
namespace {

// So many values show what a column is.
constexpr size_t kSampleSize = 1000;
// A list of options, such as 2, 4 and more, has at most so many numbers.
constexpr size_t kMaxOptions = 10;
// A numeric column has at most so many words of its own for "missing".
constexpr size_t kMaxPlaceholders = 3;

// The cells of one kind.
struct Tally {
  Tally& operator+=(const Tally& other) {
    cells += other.cells;
    distinct += other.distinct;
    return *this;
  }

  size_t cells = 0;
  size_t distinct = 0;
};

class Census {
 public:
  Census(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
    absl::flat_hash_set<std::string_view> distinct_numbers;
    absl::flat_hash_map<std::string_view, Tally*> strays;
    size_t rows = 0;
    AllCells(text, [&](std::string_view cell) {
      ++rows;
      if (syntax.IsNull(cell)) return true;
      if (const auto known = strays.find(cell); known != strays.end()) {
        ++known->second->cells;
      } else if (double value = 0; !IsCode(cell) && syntax.ParseFloat(cell, value)) {
        if (numbers.cells++ == 0) first_number = cell;
        if (absl::StrContains(cell, syntax.decimal_mark())) ++fractions;
        if (distinct_numbers.size() <= kMaxOptions) distinct_numbers.insert(cell);
      } else {
        if (strays.empty()) std::tie(first_stray, first_stray_row) = std::pair(cell, rows - 1);
        *(strays[cell] = &KindOf(cell)) += {.cells = 1, .distinct = 1};
      }
      return strays.size() < kSampleSize;
    });
    numbers.distinct = distinct_numbers.size();
    // A few, such as "36 months" and "60 months", are options like any other words.
    (measures_.distinct > 2 * kMaxOptions ? formatted : words) += measures_;
  }

  // Distinct ones are counted only to just above kMaxOptions.
  Tally numbers;
  size_t fractions = 0;
  std::string_view first_number;

  // The strays, which are all other values: 007, then $5 or 12 kg, then the rest.
  Tally codes;
  Tally formatted;
  Tally words;
  std::string_view first_stray;
  size_t first_stray_row = 0;

 private:
  Tally& KindOf(std::string_view stray) {
    static const LazyRE2 kFormatted = {
        R"([-+−(]?\p{Sc}? ?[-−]?(\d{1,3}([,.'’\pZ]\d{3})+|\d+)([.,]\d+)?\pZ?[%\p{Sc}]?[-)]?)"};
    static const LazyRE2 kMeasure = {R"(-?\d+([.,]\d+\pZ?|\pZ)([a-zA-Z/]|°|µ|²|³){1,7})"};
    if (IsCode(stray)) return codes;
    // Most words are settled here, without the cost of compiling the patterns.
    if (absl::ascii_isalpha(stray.front())) return words;
    if (RE2::FullMatch(stray, *kFormatted)) return formatted;
    return RE2::FullMatch(stray, *kMeasure) ? measures_ : words;
  }

  Tally measures_;
};

bool SeemsNumeric(const Census& census) {
  const Tally& words = census.words;
  Tally numeric = census.numbers;
  numeric += census.formatted;
  if (census.codes.cells > 0) {
    return 2 * census.fractions > numeric.cells + census.codes.cells + words.cells;
  }
  if (numeric.cells <= words.cells) {
    return numeric.distinct > kMaxOptions && words.distinct <= kMaxPlaceholders;
  }
  const bool options = census.formatted.cells == 0 && numeric.distinct <= kMaxOptions &&
                       words.cells >= 3 && 10 * words.cells > numeric.cells;
  return !options;
}

}  // namespace

bool LooksLikeTime(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
  static const LazyRE2 kTime = {
      R"((?i)([a-z]{3,9},? )?()"
      R"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(\d\d){1,2}|)"
      R"(\d\d?(st|nd|rd|th)?[-/. ]+[a-z]{3,9}[-/., ]+(\d\d){1,2}|)"
      R"([a-z]{3,9}\.? \d\d?(st|nd|rd|th)?,? \d{4}|\d{4}年\d\d?月\d\d?日|)"
      R"(\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?)([T, ]+\d\d?[:.]\d\d.*)?)"};
  size_t values = 0;
  size_t others = 0;
  AllCells(text, [&](std::string_view cell) {
    if (syntax.IsNull(cell)) return true;
    if (!RE2::FullMatch(cell, *kTime)) ++others;
    return ++values < kSampleSize && 10 * others < kSampleSize;
  });
  return 10 * others < values;
}

ColumnNote NoteNumbersIn(const arrow::ChunkedArray& text, const CellSyntax& syntax) {
  const auto has_digit = [](const ArrayPtr& chunk) {
    return std::ranges::any_of(BytesOf(*chunk), [](char c) { return c >= '0' && c <= '9'; });
  };
  if (std::ranges::none_of(text.chunks(), has_digit)) return {};
  const Census census(text, syntax);
  if (SeemsNumeric(census)) {
    return {.doubt = absl::StrCat("row ", census.first_stray_row, " holds ",
                                  Quoted(census.first_stray))};
  }
  if (census.numbers.cells == 0) return {};
  return {.remark = absl::StrCat(Quoted(census.first_stray), " beside numbers")};
}

}  // namespace isoclass
