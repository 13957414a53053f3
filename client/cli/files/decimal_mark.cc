#include "client/cli/files/decimal_mark.h"

#include "absl/strings/strip.h"
#include "client/cli/files/cell_syntax.h"
#include "client/cli/tables/arrow_ops.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

// How many cells with a point or comma have a say, in each column.
constexpr int kVoters = 100;

struct Fraction {
  char mark;
  // Such as 1.234 or -12,500.
  bool could_be_thousands;
};

std::string_view WithoutSign(std::string_view cell) {
  return absl::StripPrefix(absl::StripPrefix(cell, "-"), "+");
}

bool HasMark(std::string_view text) {
  return absl::StrContains(text, '.') || absl::StrContains(text, ',');
}

std::optional<Fraction> AsFraction(std::string_view cell) {
  cell = WithoutSign(cell);
  const size_t at = cell.find_first_of(".,");
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view whole = cell.substr(0, at);
  const std::string_view rest = cell.substr(at + 1);
  if (!IsDigits(whole) || !IsNumber<double>(absl::StrCat(".", rest))) return std::nullopt;
  const bool starts_a_group = !whole.empty() && whole.size() <= 3 && whole.front() != '0';
  return Fraction{cell[at], starts_a_group && rest.size() == 3 && IsDigits(rest)};
}

// How many more fractions have a comma than a point.
struct LeadOfCommas {
  int64_t among_clear = 0;
  int64_t among_unclear = 0;
};

// Looks as far as it takes, since a column's first fraction may come late.
void CountVotes(const arrow::ChunkedArray& column, LeadOfCommas& lead) {
  int voters = 0;
  const auto vote = [&](std::string_view cell) {
    if (!HasMark(cell)) return true;
    if (const std::optional<Fraction> fraction = AsFraction(cell)) {
      (fraction->could_be_thousands ? lead.among_unclear : lead.among_clear) +=
          fraction->mark == ',' ? 1 : -1;
    }
    return ++voters < kVoters;
  };
  for (const ArrayPtr& chunk : column.chunks()) {
    if (HasMark(BytesOf(*chunk)) && !AllCells(*chunk, vote)) return;
  }
}

absl::Status CheckNotThousands(const arrow::ChunkedArray& column, const std::string& name,
                               char mark) {
  bool has_whole = false;
  std::string_view first_fraction;
  size_t first_row = 0;
  const bool all_unclear = AllCells(column, [&](std::string_view cell) {
    if (first_fraction.empty()) ++first_row;
    if (!absl::StrContains(cell, mark)) {
      has_whole = has_whole || IsNumber<int64_t>(cell);
      return true;
    }
    if (first_fraction.empty()) first_fraction = cell;
    const std::optional<Fraction> fraction = AsFraction(cell);
    return fraction && fraction->could_be_thousands;
  });
  if (!all_unclear || !has_whole || first_fraction.empty()) return absl::OkStatus();
  return Invalid("row ", first_row - 1, " of column ", Quoted(name), " holds ",
                 Quoted(first_fraction),
                 ", which could be a fraction or thousands; give the --decimal-mark, or save the "
                 "file without thousands separators");
}

}  // namespace

absl::StatusOr<char> FindDecimalMark(const arrow::Table& cells, char separator) {
  LeadOfCommas lead;
  for (const ChunksPtr& column : cells.columns()) CountVotes(*column, lead);
  if (lead.among_clear != 0) return lead.among_clear > 0 ? ',' : '.';
  if (separator == ',' || lead.among_unclear == 0) return '.';
  // Semicolons are what spreadsheets use where the comma is taken.
  const char mark = separator == ';' && lead.among_unclear > 0 ? ',' : '.';
  for (int j = 0; j < cells.num_columns(); ++j) {
    ISOCLASS_RETURN_IF_ERROR(CheckNotThousands(*cells.column(j), cells.field(j)->name(), mark));
  }
  return mark;
}

}  // namespace isoclass
