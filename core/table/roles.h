// Decides what each column of a user's table is for, from its name, kind and distinct values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace isoclass {

enum class ColumnKind : uint8_t {
  kInteger,
  kFloat,  // Decimals too.
  kBool,
  kText,
  kTime,
  kOther,  // Cannot be a feature: lists, structs, binary data.
};

struct ColumnProfile {
  std::string name;
  ColumnKind kind = ColumnKind::kOther;
  // Cells that are not null.
  size_t values = 0;
  // Distinct among them. Read for text, and for integers only to see whether it equals `values`.
  size_t distinct = 0;
};

// Names match exactly or, failing that, ignoring letter case and surrounding spaces or, failing
// that too, all spaces and underscores.
struct RoleOptions {
  std::string label;
  std::optional<std::string> group;
  // If not empty, the only features, beside `categorical`.
  std::vector<std::string> features;
  std::vector<std::string> carry;
  std::vector<std::string> categorical;
};

enum class Usage : uint8_t { kLabel, kGroup, kNumeric, kCategorical, kCarried };

struct RoleChoice {
  Usage usage = Usage::kCarried;
  // Why a column has a role that may surprise, such as carried; empty otherwise.
  std::string reason;
  // Whether the column's values had a say, rather than only its name or the options.
  bool guessed = false;
  // An integer feature whose values are all distinct, which deserves a warning.
  bool looks_like_id = false;
};

// The index of the column that a user means by `name`, matched as in RoleOptions.
absl::StatusOr<size_t> FindColumn(std::span<const std::string> names, std::string_view name);

// Whether FindColumn could take `column` for `name`.
bool MayMean(std::string_view name, std::string_view column);

// One choice for each of `columns`.
absl::StatusOr<std::vector<RoleChoice>> ChooseRoles(std::span<const ColumnProfile> columns,
                                                    const RoleOptions& options);

std::string_view UsageName(Usage usage);

}  // namespace isoclass
