// Reads and writes tables in any of the formats.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/files/bytes.h"
#include "client/cli/files/csv_reader.h"
#include "client/cli/files/file_type.h"
#include "client/cli/tables/source.h"

namespace isoclass {

struct ReadOptions {
  // Stands for the path's extension.
  std::optional<std::string> format;
  CsvOptions csv;
};

// `path` is a file, a pipe, standard input, or a folder of Parquet files.
absl::StatusOr<Source> ReadTableFile(const std::filesystem::path& path, const ReadOptions& options);

// `separator` is for kCsv only.
absl::Status WriteTable(const arrow::Table& table, FileFormat format, char separator,
                        const StreamPtr& stream);

}  // namespace isoclass
