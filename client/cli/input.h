// The file that a command reads, and the checks on those that it writes. Errors name the file.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/files/table_file.h"
#include "client/cli/tables/prepare.h"
#include "core/base/status.h"

namespace isoclass {

struct Input {
  absl::StatusOr<Source> Read() const;
  absl::StatusOr<Prepared> Prepare(const Source& source) const;

  // The label column alone, and then the `features` in that order.
  absl::StatusOr<Table> ReadColumns(const std::vector<std::string>& features = {}) const;

  // These refuse, before any work, an output that cannot be written or would replace the input.
  absl::StatusOr<FileFormat> CheckTableOutput(const std::filesystem::path& output) const;
  absl::Status CheckPageOutput(const std::filesystem::path& output) const;

  std::filesystem::path path;
  RoleOptions roles;
  // CSV cells that mean a missing value, if not the usual ones.
  std::optional<std::vector<std::string>> nulls;
};

template <typename T>
absl::StatusOr<T> About(const std::filesystem::path& path, absl::StatusOr<T> result) {
  if (!result.ok()) return WithPlace(result.status(), path.string());
  return result;
}

// Each file appears whole or not at all.
absl::Status WriteTextFile(const std::filesystem::path& path, std::string_view text);
// The table's columns must be contiguous int32 or float64.
absl::Status WriteNumbersFile(const std::filesystem::path& path, const Table& table);

}  // namespace isoclass
