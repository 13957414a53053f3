// How the cells of a CSV file spell nulls and numbers.
#pragma once

#include <algorithm>
#include <bitset>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "arrow/array/array_binary.h"
#include "arrow/chunked_array.h"

namespace isoclass {

// Also without the no-break and ideographic spaces that come with text from pages and spreadsheets.
inline std::string_view Trimmed(std::string_view cell) {
  const auto is_visible = [](char c) { return static_cast<signed char>(c) > ' '; };
  for (size_t size = 0; !cell.empty() && cell.size() != size;) {
    if (is_visible(cell.front()) && is_visible(cell.back())) break;
    size = cell.size();
    cell = absl::StripAsciiWhitespace(cell);
    for (const std::string_view space : {"\u00A0", "\u202F", "\u3000"}) {
      cell = absl::StripSuffix(absl::StripPrefix(cell, space), space);
    }
  }
  return cell;
}

// Calls `visit` with each large string, without surrounding spaces, until it returns false.
template <typename Visit>
bool AllCells(const arrow::Array& text, const Visit& visit) {
  const auto& strings = static_cast<const arrow::LargeStringArray&>(text);
  for (int64_t row = 0; row < strings.length(); ++row) {
    if (!visit(Trimmed(strings.GetView(row)))) return false;
  }
  return true;
}

template <typename Visit>
bool AllCells(const arrow::ChunkedArray& text, const Visit& visit) {
  return std::ranges::all_of(text.chunks(),
                             [&](const auto& chunk) { return AllCells(*chunk, visit); });
}

inline bool IsDigits(std::string_view cell) {
  return std::ranges::all_of(cell, [](char c) { return c >= '0' && c <= '9'; });
}

// Digits with a leading zero, which a number type would not give back.
inline bool IsCode(std::string_view cell) {
  return cell.size() > 1 && cell.front() == '0' && IsDigits(cell);
}

// False unless all of `cell` is one number, which T holds. GCC passes an optional through memory,
// which costs more than the parsing.
template <typename T>
bool ParseNumber(std::string_view cell, T& value) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return error == std::errc() && end == cell.data() + cell.size();
}

template <typename T>
bool IsNumber(std::string_view cell) {
  T value{};
  return ParseNumber(cell, value);
}

class CellSyntax {
 public:
  // `nulls` mean a missing value, beside nothing at all.
  CellSyntax(std::vector<std::string> nulls, char decimal_mark)
      : nulls_(std::move(nulls)), decimal_mark_(decimal_mark) {
    for (const std::string& null : nulls_) null_starts_.set(static_cast<uint8_t>(null[0]));
  }

  bool IsNull(std::string_view cell) const {
    return cell.empty() || (null_starts_[static_cast<uint8_t>(cell.front())] &&
                            std::ranges::find(nulls_, cell) != nulls_.end());
  }

  bool ParseFloat(std::string_view cell, double& value) const {
    if (decimal_mark_ == '.') return ParseNumber(cell, value);
    if (absl::StrContains(cell, '.')) return false;
    std::string dotted(cell);
    std::ranges::replace(dotted, decimal_mark_, '.');
    return ParseNumber(dotted, value);
  }

  char decimal_mark() const { return decimal_mark_; }

 private:
  std::vector<std::string> nulls_;
  // By first byte, which spares nearly every cell the search.
  std::bitset<256> null_starts_;
  char decimal_mark_;
};

}  // namespace isoclass
