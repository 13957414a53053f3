#include "client/cli/files/csv_layout.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "arrow/csv/parser.h"
#include "client/cli/tables/look_alikes.h"
#include "core/base/status.h"
#include "core/table/roles.h"

namespace isoclass {
namespace {

constexpr size_t kMaxRowsAboveHeader = 50;
constexpr size_t kMaxHeaderBytes = size_t{4} << 20;

// Replaces layout.names with the cells of the row at layout.body_offset, and moves past it.
bool ReadRow(std::string_view text, CsvLayout& layout) {
  const size_t start = text.find_first_not_of("\r\n", layout.body_offset);
  if (start == std::string_view::npos) return false;
  arrow::csv::BlockParser parser(layout.parsing, /*num_cols=*/-1, /*first_row=*/-1,
                                 /*max_num_rows=*/1);
  uint32_t size = 0;
  if (!parser.ParseFinal(text.substr(start, kMaxHeaderBytes), &size).ok() ||
      parser.num_rows() == 0) {
    return false;
  }
  layout.body_offset = start + size;
  layout.names.clear();
  const auto append = [&](const uint8_t* cell, uint32_t length, bool /*quoted*/) {
    layout.names.emplace_back(reinterpret_cast<const char*>(cell), length);
    return arrow::Status::OK();
  };
  return parser.VisitLastRow(append).ok();
}

size_t FilledCells(const CsvLayout& layout) {
  return std::ranges::count_if(layout.names, [](const std::string& cell) {
    return !absl::StripAsciiWhitespace(cell).empty();
  });
}

}  // namespace

absl::StatusOr<CsvLayout> FindCsvLayout(std::string_view text, std::string_view label) {
  const std::string folded_label = Folded(label);
  std::optional<CsvLayout> best;
  std::pair<bool, size_t> best_rank;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvLayout layout{.parsing = arrow::csv::ParseOptions::Defaults()};
    layout.parsing.delimiter = separator;
    layout.parsing.newlines_in_values = true;
    // By a row's number of cells, the most that were filled in one so far.
    absl::flat_hash_map<size_t, size_t> fullest;
    for (size_t row = 0; row <= kMaxRowsAboveHeader && ReadRow(text, layout); ++row) {
      const size_t width = FilledCells(layout);
      size_t& most = fullest[layout.names.size()];
      if (width <= most) continue;
      most = width;
      const bool has_label = std::ranges::any_of(layout.names, [&](const std::string& name) {
        return MayMean(folded_label, Folded(name));
      });
      if (const std::pair rank(has_label, width); rank > best_rank) {
        best = layout;
        best_rank = rank;
      }
      if (has_label && width > 1) break;
    }
  }
  if (!best) return Invalid("the file is empty");
  return *std::move(best);
}

}  // namespace isoclass
