// Cells as the text of a CSV file.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/cli/tables/arrow_ops.h"

namespace isoclass {

// Gives the shortest text that reads back as the same number, with an exponent only for the very
// small and the very large.
class NumberFormatter {
 public:
  explicit NumberFormatter(char decimal_mark = '.') : decimal_mark_(decimal_mark) {}

  // The text lasts until the next call.
  template <typename T>
  std::string_view operator()(T value) {
    char* begin = text_.data();
    char* end = begin + text_.size();
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan(value)) return "nan";
      const T size = std::abs(value);
      const bool plain = size == 0 || (size >= 1e-6 && size < 1e10);
      const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
      end = std::to_chars(begin, end, value, format).ptr;
      if (decimal_mark_ != '.') std::replace(begin, end, '.', decimal_mark_);
    } else {
      end = std::to_chars(begin, end, value).ptr;
    }
    return {begin, end};
  }

 private:
  char decimal_mark_;
  std::array<char, 32> text_{};
};

// One array of large strings. Fails for types that have no text, such as lists.
absl::StatusOr<ArrayPtr> ToText(const ChunksPtr& cells);

}  // namespace isoclass
