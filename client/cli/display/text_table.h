// Text in aligned columns.
#pragma once

#include <string>
#include <vector>

namespace isoclass {

using TextRows = std::vector<std::vector<std::string>>;

// A line for each row, indented by two spaces. Columns from `first_right_aligned` on are aligned to
// the right, as numbers are.
std::string AlignColumns(const TextRows& rows, size_t first_right_aligned = std::string::npos);

// `words` after `lead`, broken into lines of a readable width that hang under the first word.
std::string Wrap(const std::string& lead, const std::vector<std::string>& words);

}  // namespace isoclass
