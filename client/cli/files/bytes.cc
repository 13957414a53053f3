#include "client/cli/files/bytes.h"

#include <cerrno>
#include <cstdio>

#include "arrow/buffer_builder.h"
#include "arrow/io/compressed.h"
#include "arrow/io/file.h"
#include "arrow/io/memory.h"
#include "arrow/util/compression.h"
#include "client/cli/files/file_type.h"
#include "client/cli/tables/arrow_ops.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/buffer.h"

namespace isoclass {
namespace {

namespace fs = std::filesystem;

// `read` fills up to that many bytes and says how many it did, which is 0 at the end.
absl::StatusOr<BufferPtr> ReadToEnd(
    absl::FunctionRef<absl::StatusOr<int64_t>(int64_t, uint8_t*)> read) {
  constexpr int64_t kBlockBytes = 1 << 20;
  arrow::BufferBuilder bytes;
  while (true) {
    ISOCLASS_RETURN_IF_ERROR(FromArrow(bytes.Reserve(kBlockBytes)));
    ISOCLASS_ASSIGN_OR_RETURN(const int64_t count,
                              read(kBlockBytes, bytes.mutable_data() + bytes.length()));
    if (count == 0) return FromArrow(bytes.Finish());
    bytes.UnsafeAdvance(count);
  }
}

absl::StatusOr<FilePtr> ReadPipe(std::FILE* pipe) {
  ISOCLASS_ASSIGN_OR_RETURN(BufferPtr bytes,
                            ReadToEnd([&](int64_t size, uint8_t* out) -> absl::StatusOr<int64_t> {
                              const size_t count = std::fread(out, 1, size, pipe);
                              if (std::ferror(pipe) == 0) return static_cast<int64_t>(count);
                              return absl::ErrnoToStatus(errno, "cannot read it");
                            }));
  return std::make_shared<arrow::io::BufferReader>(std::move(bytes));
}

// Not mapped, since a file that shrinks under its mapping ends the process.
absl::StatusOr<BufferPtr> ReadInParallel(arrow::io::RandomAccessFile& file) {
  constexpr int64_t kBlockBytes = 4 << 20;
  ISOCLASS_ASSIGN_OR_RETURN(const int64_t size, FromArrow(file.GetSize()));
  if (file.supports_zero_copy()) return FromArrow(file.Read(size));
  const auto bytes = std::make_shared<Buffer<uint8_t>>(size);
  ISOCLASS_RETURN_IF_ERROR(
      ForEachIndex(DivideUp(size, kBlockBytes), [&](int block) -> absl::Status {
        const int64_t start = block * kBlockBytes;
        const int64_t wanted = std::min(kBlockBytes, size - start);
        ISOCLASS_ASSIGN_OR_RETURN(const int64_t count,
                                  FromArrow(file.ReadAt(start, wanted, bytes->data() + start)));
        return count == wanted ? absl::OkStatus() : Invalid("it changed while it was being read");
      }));
  return BufferPtr(new arrow::Buffer(bytes->data(), size),
                   [bytes](const arrow::Buffer* view) { delete view; });
}

}  // namespace

absl::StatusOr<FilePtr> OpenFile(const fs::path& path) {
  if (IsStandardStream(path)) return ReadPipe(stdin);
  if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
    return FromArrow(arrow::io::ReadableFile::Open(path));
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (pipe == nullptr) return absl::ErrnoToStatus(errno, "cannot read it");
  return ReadPipe(pipe.get());
}

absl::StatusOr<BufferPtr> ReadWhole(const FilePtr& file, arrow::Compression::type compression) {
  if (compression == arrow::Compression::UNCOMPRESSED) return ReadInParallel(*file);
  ISOCLASS_ASSIGN_OR_RETURN(const auto codec, FromArrow(arrow::util::Codec::Create(compression)));
  ISOCLASS_ASSIGN_OR_RETURN(const auto stream,
                            FromArrow(arrow::io::CompressedInputStream::Make(codec.get(), file)));
  return About("cannot decompress it", ReadToEnd([&](int64_t size, uint8_t* out) {
                 return FromArrow(stream->Read(size, out));
               }));
}

absl::Status WriteCompressed(const StreamPtr& stream, arrow::Compression::type compression,
                             absl::FunctionRef<absl::Status(const StreamPtr&)> write) {
  if (compression == arrow::Compression::UNCOMPRESSED) return write(stream);
  // Arrow's default for gzip is its slowest level; this is that of the gzip program.
  const int level =
      compression == arrow::Compression::GZIP ? 6 : arrow::util::kUseDefaultCompressionLevel;
  ISOCLASS_ASSIGN_OR_RETURN(const auto codec,
                            FromArrow(arrow::util::Codec::Create(compression, level)));
  ISOCLASS_ASSIGN_OR_RETURN(
      const StreamPtr compressed,
      FromArrow(arrow::io::CompressedOutputStream::Make(codec.get(), stream)));
  absl::Status status = write(compressed);
  status.Update(FromArrow(compressed->Close()));
  return status;
}

}  // namespace isoclass
