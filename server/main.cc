#include <malloc.h>

#include <csignal>
#include <iostream>

#include "CLI/CLI.hpp"
#include "absl/log/initialize.h"
#include "server/server.h"

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a wrongly declared option.
int main(int argc, char** argv) {
  isoclass::ServerOptions options;
  CLI::App app("Serves isoclass over gRPC: rebalances class-imbalanced tables.");
  app.set_version_flag("--version", ISOCLASS_VERSION);
  app.add_option("--listen", options.listen, "Address for gRPC; port 0 takes a free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_option("--metrics-listen", options.metrics_listen, "Address for Prometheus's /metrics")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_option("--threads", options.threads, "Computing threads [one for each processor]")
      ->check(CLI::Range(1, 4096));
  app.add_option("--memory-limit", options.memory_limit,
                 "Largest table that a call may hold, such as 2GiB [half of the memory]")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true));
  CLI11_PARSE(app, argc, argv);
  absl::InitializeLog();
  // Left alone, glibc keeps each thread's freed tables, so the peak grows from call to call, yet
  // returns the memory of a message only to fault it in again for the next.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);

  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

  const auto server = isoclass::Server::Start(options);
  if (!server.ok()) {
    std::cerr << "isoclass-server: " << server.status().message() << '\n';
    return 1;
  }
  std::cerr << "isoclass-server: listening on " + (*server)->address() + ", metrics on http://" +
                   (*server)->metrics_address() + "/metrics\n";
  int received = 0;
  sigwait(&stop_signals, &received);
  // Within the 30 seconds that Kubernetes allows by default.
  (*server)->Shutdown(std::chrono::seconds(25));
  return 0;
}
