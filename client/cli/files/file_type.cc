#include "client/cli/files/file_type.h"

#include <array>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "core/base/status.h"

namespace isoclass {
namespace {

constexpr std::array<std::pair<std::string_view, FileFormat>, 8> kFormats = {{
    {".csv", FileFormat::kCsv},
    {".txt", FileFormat::kCsv},
    {".tsv", FileFormat::kTsv},
    {".parquet", FileFormat::kParquet},
    {".pq", FileFormat::kParquet},
    {".arrow", FileFormat::kArrow},
    {".feather", FileFormat::kArrow},
    {".ipc", FileFormat::kArrow},
}};

constexpr std::array<std::pair<std::string_view, arrow::Compression::type>, 4> kCompressions = {{
    {".gz", arrow::Compression::GZIP},
    {".bz2", arrow::Compression::BZ2},
    {".zst", arrow::Compression::ZSTD},
    {".lz4", arrow::Compression::LZ4_FRAME},
}};

// Removes from `name` the one of `endings` that it has.
template <typename T, size_t kCount>
std::optional<T> ConsumeEnding(std::string_view& name,
                               const std::array<std::pair<std::string_view, T>, kCount>& endings) {
  for (const auto& [ending, meaning] : endings) {
    if (absl::ConsumeSuffix(&name, ending)) return meaning;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<FileType> FileTypeOf(const std::filesystem::path& path,
                                    const std::optional<std::string>& extension) {
  if (!extension && IsStandardStream(path)) return FileType{};
  const std::string name = absl::AsciiStrToLower(extension ? "." + *extension : path.string());
  std::string_view rest = name;
  const auto compression = ConsumeEnding(rest, kCompressions);
  if (const auto format = ConsumeEnding(rest, kFormats)) {
    const FileType type{*format, compression.value_or(arrow::Compression::UNCOMPRESSED)};
    if (type.is_text() || !compression) return type;
  }
  return Invalid(extension ? "the format" : "the name",
                 " must end in .parquet, .arrow or .feather, or in .csv or .tsv and perhaps .gz, "
                 ".bz2, .zst or .lz4");
}

}  // namespace isoclass
