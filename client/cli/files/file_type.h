// What a file's name says about its contents.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "arrow/util/type_fwd.h"

namespace isoclass {

enum class FileFormat : uint8_t { kCsv, kTsv, kParquet, kArrow };

struct FileType {
  bool is_text() const { return format == FileFormat::kCsv || format == FileFormat::kTsv; }

  FileFormat format = FileFormat::kCsv;
  // Of text only; the other formats compress inside.
  arrow::Compression::type compression = arrow::Compression::UNCOMPRESSED;
};

// The name of standard input and of standard output.
inline bool IsStandardStream(const std::filesystem::path& path) { return path == "-"; }

// By `extension`, such as "csv.gz", or else by the path's own. A standard stream's is "csv".
absl::StatusOr<FileType> FileTypeOf(const std::filesystem::path& path,
                                    const std::optional<std::string>& extension);

}  // namespace isoclass
