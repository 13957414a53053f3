#include "client/cli/display/text_table.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace isoclass {
namespace {

size_t Characters(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string AlignColumns(const TextRows& rows, size_t first_right_aligned) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], Characters(row[j]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t j = 0; j < row.size(); ++j) {
      const std::string padding(widths[j] - Characters(row[j]), ' ');
      line += "  " + (j < first_right_aligned ? row[j] + padding : padding + row[j]);
    }
    absl::StripTrailingAsciiWhitespace(&line);
    text += line + '\n';
  }
  return text;
}

std::string Wrap(const std::string& lead, const std::vector<std::string>& words) {
  constexpr size_t kWidth = 100;
  std::string text = lead;
  size_t column = lead.size();
  for (const std::string& word : words) {
    if (column > lead.size() && column + 1 + Characters(word) > kWidth) {
      text += '\n' + std::string(lead.size(), ' ');
      column = lead.size();
    }
    text += ' ' + word;
    column += 1 + Characters(word);
  }
  return text + '\n';
}

}  // namespace isoclass
