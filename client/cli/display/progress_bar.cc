#include "client/cli/display/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <string>

#include "absl/strings/str_format.h"

namespace isoclass {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar()
    : on_terminal_(isatty(STDERR_FILENO) != 0),
      monitor_({}, [this](const Progress& progress) { Show(progress); }) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::cerr << kEraseLine;
}

void ProgressBar::Show(const Progress& progress) const {
  if (!on_terminal_) return;
  constexpr size_t kWidth = 30;
  std::string line = absl::StrFormat("%s%s ...", kEraseLine, progress.stage);
  if (progress.total > 0) {
    const uint64_t percent = 100 * std::min(progress.done, progress.total) / progress.total;
    line = absl::StrFormat("%s[%-*s] %3d%% %s", kEraseLine, kWidth,
                           std::string(percent * kWidth / 100, '#'), percent, progress.stage);
  }
  std::cerr << line;
}

}  // namespace isoclass
