// Names and values inside messages for people.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace isoclass {

// The longest start of `text` that has at most `bytes` bytes and ends on a whole character.
std::string_view Utf8Prefix(std::string_view text, size_t bytes);

// `text` in single quotes, cut short if long, with control characters escaped.
std::string Quoted(std::string_view text);

// "; did you mean 'x'?" for the one of `known` that is spelt most like `name`; empty if `known` is.
std::string SuggestNearest(std::string_view name, std::span<const std::string> known);

// Whether two names differ at most in ASCII letter case and surrounding white space.
bool LooselyEqual(std::string_view a, std::string_view b);

// 1234567 as "1,234,567".
std::string WithCommas(size_t count);

// The shortest text that reads back as `value`.
std::string ShortestText(double value);

}  // namespace isoclass
