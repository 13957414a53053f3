// A one-line progress bar on standard error. It draws nothing unless that is a terminal.
#pragma once

#include "core/job/monitor.h"

namespace isoclass {

class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  // Erases the line.
  ~ProgressBar();

  void Show(const Progress& progress) const;

  // For a job to report to.
  Monitor& monitor() { return monitor_; }

 private:
  bool on_terminal_;
  Monitor monitor_;
};

}  // namespace isoclass
