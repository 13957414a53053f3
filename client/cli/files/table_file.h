// Reads and writes tables in the format that a file's extension names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "arrow/io/interfaces.h"
#include "client/cli/files/csv_reader.h"
#include "client/cli/tables/source.h"

namespace isoclass {

enum class FileFormat : uint8_t { kCsv, kTsv, kParquet, kArrow };

inline bool IsText(FileFormat format) {
  return format == FileFormat::kCsv || format == FileFormat::kTsv;
}

absl::StatusOr<FileFormat> FormatOf(const std::filesystem::path& path);

absl::StatusOr<Source> ReadTableFile(const std::filesystem::path& path, const CsvOptions& options);

// `separator` is for kCsv only.
absl::Status WriteTable(const arrow::Table& table, FileFormat format, char separator,
                        const std::shared_ptr<arrow::io::OutputStream>& stream);

}  // namespace isoclass
