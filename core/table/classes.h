// The classes of a label column.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/table/dataset.h"

namespace isoclass {

inline constexpr size_t kMaxClasses = 10'000;
inline constexpr size_t kMaxLabelBytes = 1024;

class Classes {
 public:
  // Reads the first `rows` cells of `label`, and stores each one's class in `ids`. Fails on a
  // null or fractional label, and past the limits above.
  static absl::StatusOr<Classes> Of(const Column& label, size_t rows, std::vector<ClassId>& ids);

  // The classes named `all`, which must include these. Renumbers `ids` to match.
  absl::StatusOr<Classes> Among(std::span<const std::string> all, std::vector<ClassId>& ids) const;

  size_t size() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_; }

  // The class that a user means by `text`: "1.0" finds the number 1, and "True" the bool.
  absl::StatusOr<ClassId> Find(std::string_view text) const;

  // Pairs of classes whose labels differ only in letter case, surrounding spaces or a final full
  // stop, and so may be one class typed in two ways.
  std::vector<std::pair<ClassId, ClassId>> LookAlikes() const;

 private:
  Type type_ = Type::kString;
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, ClassId> ids_;
};

}  // namespace isoclass
