// Names and labels that people read as the same in any script. The core knows only ASCII's.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/job/warning.h"
#include "core/table/column.h"

namespace isoclass {

// Without differences of letter case, of width, or of how accents are composed.
std::string Folded(std::string_view text);

// The one of `names` that `name` means, or else `name`.
std::string SpelledAsIn(std::span<const std::string> names, const std::string& name);

// About the labels that look alike, but for those that the core will find.
std::vector<Warning> LookAlikeWarnings(const Column& label, size_t rows);

}  // namespace isoclass
