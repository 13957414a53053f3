// Where a command writes a table or a page. A file appears whole or not at all. Errors name it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/cli/commands/input.h"

namespace isoclass {

struct Destination {
  // Refuses, before any work, a place that cannot be written or that would change the input.
  absl::StatusOr<FileType> Check(const Input& input) const;

  // `separator` is for FileFormat::kCsv only.
  absl::Status Write(const arrow::Table& table, char separator = ',') const;
  // The table's columns must be contiguous int32 or float64.
  absl::Status WriteNumbers(const Table& table) const;

  // A file, or standard output.
  std::filesystem::path path;
  // Stands for the path's extension.
  std::optional<std::string> format;
};

// As Destination's, for an HTML file.
absl::Status CheckPage(const std::filesystem::path& path, const Input& input);
absl::Status WritePage(const std::filesystem::path& path, std::string_view html);

}  // namespace isoclass
