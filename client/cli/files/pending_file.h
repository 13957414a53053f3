// A file that appears under its name whole or not at all.
#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "arrow/io/interfaces.h"

namespace isoclass {

// Writes beside the target under a temporary name, which is removed on destruction and on SIGINT,
// SIGTERM or SIGHUP. Only one may exist at a time.
class PendingFile {
 public:
  static absl::StatusOr<std::unique_ptr<PendingFile>> Create(const std::filesystem::path& target);

  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::shared_ptr<arrow::io::OutputStream>& stream() const { return stream_; }

  // Closes the stream, and renames the file over the target.
  absl::Status Commit();

 private:
  PendingFile() = default;

  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
};

}  // namespace isoclass
