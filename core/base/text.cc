#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace isoclass {
namespace {

std::string_view Shortened(std::string_view text) { return Utf8Prefix(text, 80); }

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const bool same = absl::ascii_tolower(letter) == absl::ascii_tolower(b[j]);
      const size_t best = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j + 1] + 1});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

}  // namespace

std::string_view Utf8Prefix(std::string_view text, size_t bytes) {
  size_t size = std::min(text.size(), bytes);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

std::string Quoted(std::string_view text) {
  const std::string_view shown = Shortened(text);
  return absl::StrCat("'", absl::Utf8SafeCHexEscape(shown),
                      shown.size() < text.size() ? "...'" : "'");
}

std::string SuggestNearest(std::string_view name, std::span<const std::string> known) {
  if (known.empty()) return "";
  const auto nearest = std::ranges::min_element(known, {}, [&](const std::string& candidate) {
    return EditDistance(Shortened(name), Shortened(candidate));
  });
  return absl::StrCat("; did you mean ", Quoted(*nearest), "?");
}

bool LooselyEqual(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(a), absl::StripAsciiWhitespace(b));
}

std::string WithCommas(size_t count) {
  std::string digits = absl::StrCat(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string ShortestText(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace isoclass
