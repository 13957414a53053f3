// The bytes of files and pipes, compressed or not.
#pragma once

#include <filesystem>
#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "arrow/io/interfaces.h"
#include "arrow/util/type_fwd.h"

namespace isoclass {

using BufferPtr = std::shared_ptr<arrow::Buffer>;
using FilePtr = std::shared_ptr<arrow::io::RandomAccessFile>;
using StreamPtr = std::shared_ptr<arrow::io::OutputStream>;

// Standard input and pipes cannot seek, so they are read into memory.
absl::StatusOr<FilePtr> OpenFile(const std::filesystem::path& path);

absl::StatusOr<BufferPtr> ReadWhole(const FilePtr& file, arrow::Compression::type compression);

// Calls `write` with a stream that leads to `stream`, which may be closed afterwards.
absl::Status WriteCompressed(const StreamPtr& stream, arrow::Compression::type compression,
                             absl::FunctionRef<absl::Status(const StreamPtr&)> write);

}  // namespace isoclass
