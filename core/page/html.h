// Writes a page that needs no other file, and runs no script.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "core/job/warning.h"

namespace isoclass {

// The style sheet has the classes c0, c1 and so on, each of which sets `color`.
inline constexpr size_t kColors = 8;

class Html {
 public:
  // Only a string literal is markup. Every other string is escaped, so a user's text stays text.
  template <typename... Parts>
  void Add(const Parts&... parts) {
    (Append(parts), ...);
  }

  void AddWarnings(std::span<const Warning> warnings, size_t unlisted = 0);

  // What was added, as the body of a document.
  std::string Page(std::string_view title) const;

 private:
  template <size_t kSize>
  void Append(const char (&markup)[kSize]) {  // NOLINT(modernize-avoid-c-arrays)
    markup_ += markup;
  }
  void Append(std::string_view text);
  void Append(double number);
  void Append(std::integral auto number) { markup_ += std::to_string(number); }

  std::string markup_;
};

// Maps the values from `low` to `high` onto the pixels from `start` to `end`.
struct Axis {
  double operator()(double value) const {
    return start + ((end - start) * (high > low ? (value - low) / (high - low) : 0.5));
  }

  double low;
  double high;
  double start;
  double end;
};

}  // namespace isoclass
