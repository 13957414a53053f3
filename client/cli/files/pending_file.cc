#include "client/cli/files/pending_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <random>

#include "arrow/io/file.h"
#include "client/cli/tables/arrow_status.h"

namespace isoclass {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> pending_path = nullptr;

extern "C" void RemovePendingFile(int number) {
  if (const char* path = pending_path.load()) unlink(path);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

absl::StatusOr<std::unique_ptr<PendingFile>> PendingFile::Create(const fs::path& target) {
  std::unique_ptr<PendingFile> file(new PendingFile());
  std::error_code ignored;
  const fs::file_status existing = fs::status(target, ignored);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) return Invalid("it is not a file");
  // Through a link, write to what it points to.
  file->target_ = fs::exists(existing) ? fs::canonical(target, ignored) : target;

  const fs::path temporary =
      file->target_.parent_path() / absl::StrCat(".isoclass-", std::random_device()(), ".tmp");
  // A file that was private stays private.
  const auto mode =
      static_cast<mode_t>(fs::exists(existing) ? existing.permissions() : fs::perms(0666));
  const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) return absl::ErrnoToStatus(errno, "cannot write there");
  file->temporary_ = temporary;
  pending_path = file->temporary_.c_str();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, RemovePendingFile) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  ISOCLASS_ASSIGN_OR_RETURN(file->stream_,
                            FromArrow(arrow::io::FileOutputStream::Open(descriptor)));
  return file;
}

PendingFile::~PendingFile() {
  if (pending_path.exchange(nullptr) != nullptr) unlink(temporary_.c_str());
}

absl::Status PendingFile::Commit() {
  ISOCLASS_RETURN_IF_ERROR(FromArrow(stream_->Close()));
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot replace it");
  }
  pending_path = nullptr;
  return absl::OkStatus();
}

}  // namespace isoclass
