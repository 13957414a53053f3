#include <csignal>
#include <cstdlib>
#include <iostream>
#include <limits>

#include "CLI/CLI.hpp"
#include "absl/log/initialize.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "server/process_memory.h"
#include "server/server.h"

namespace isoclass {
namespace {

void AddFlags(CLI::App& app, ServerOptions& options) {
  const auto text = [&](const char* name, std::string& value, const char* kind, const char* help) {
    app.add_option(name, value, help)->type_name(kind)->capture_default_str();
  };
  const auto count = [&](const char* name, size_t& value, size_t most, const char* help) {
    CLI::Option* option = app.add_option(name, value, help)->check(CLI::Range(size_t{1}, most));
    if (value > 0) option->capture_default_str();
    return option;
  };
  const auto size = [&](const char* name, size_t& value, const char* help) {
    CLI::Option* option = count(name, value, std::numeric_limits<int64_t>::max(), help);
    option->transform(CLI::AsSizeValue(/*kb_is_1000=*/true))->type_name("")->default_str("");
    option->get_validator(0)->description("SIZE");
    option->get_validator(1)->description("");
  };
  const auto time = [&](const char* name, absl::Duration& value, const char* help) {
    const auto read = [&value, name](const std::string& given) {
      if (absl::ParseDuration(given, &value) && value >= absl::ZeroDuration()) return;
      throw CLI::ValidationError(name, "it must be a time with its unit, such as 90s or 1h30m");
    };
    app.add_option_function<std::string>(name, read, help)
        ->type_name("TIME")
        ->default_str(absl::FormatDuration(value));
  };

  text("--listen", options.listen, "HOST:PORT", "Address for gRPC; port 0 takes a free one");
  text("--metrics-listen", options.metrics_listen, "HOST:PORT",
       "Address for Prometheus's /metrics");
  text("--health-listen", options.health_listen, "HOST:PORT",
       "Address for health alone, without TLS");
  count("--threads", options.threads, 4096,
        "Threads for one job [the CPU quota, or the processors]");
  size("--memory-limit", options.memory_limit,
       "For the whole process, such as 2GiB [the cgroup's limit, or half of the memory]");
  count("--max-calls", options.max_calls, 1'000'000, "Calls open at once [one for each 8 MiB]");

  CallLimits& limits = options.limits;
  count("--max-columns", limits.upload.columns, kMaxColumns, "Columns of a table");
  count("--max-classes", limits.classes, kMaxClasses, "Classes of a table");
  count("--max-steps", limits.upload.steps, kMaxSteps, "Steps of a pipeline");
  count("--max-output-rows", limits.output_rows, kMaxRows, "Rows after any step");
  size("--max-string-bytes", limits.upload.string_bytes, "Length of a string [1MiB]");
  time("--max-call-time", limits.call_time, "Time for a whole call");
  time("--max-queue-time", limits.queue_time, "Time that a call may wait for memory");
  time("--stall-timeout", limits.stall_time, "Time for a client to send or take one message");
  time("--max-connection-age", options.connection_age, "Time after which clients reconnect");
  time("--shutdown-grace", options.shutdown_grace, "Time for open calls to finish after SIGTERM");

  AccessOptions& access = options.access;
  text("--tls-cert", access.tls_cert, "FILE", "The server's certificate chain, in PEM");
  text("--tls-key", access.tls_key, "FILE", "Its private key");
  text("--tls-client-ca", access.tls_client_ca, "FILE",
       "Require client certificates from this authority");
  text("--token-file", access.token_file, "FILE",
       "Require one of these tokens, one 'TOKEN [NAME]' a line");
  time("--reload-interval", access.reload_interval, "How often those four files are read again");
  app.add_flag("--insecure", access.insecure, "Listen beyond loopback without knowing who calls");

  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    const std::string name = absl::StrReplaceAll(option->get_single_name(), {{"-", "_"}});
    option->envname("ISOCLASS_" + absl::AsciiStrToUpper(name));
  }
  // CLI11 passes over a variable with a bad value, which would leave a limit at its default.
  app.callback([&app] {
    for (CLI::Option* option : app.get_options()) {
      const char* value = std::getenv(option->get_envname().c_str());
      if (option->count() == 0 && value != nullptr && *value != 0)
        option->add_result(value)->run_callback();
    }
  });
}

int Serve(const ServerOptions& options) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  // The reader of the log may go away.
  std::signal(SIGPIPE, SIG_IGN);
  absl::InitializeLog();
  TuneAllocator();

  const auto started = Server::Start(options);
  if (!started.ok()) {
    std::cerr << "isoclass-server: " << started.status().message() << '\n';
    return 1;
  }
  Server& server = **started;
  const std::string health = server.health_address();
  std::cerr << absl::StrCat("isoclass-server: listening on ", server.address(),
                            ", metrics on http://", server.metrics_address(), "/metrics",
                            health.empty() ? "" : " and health on ", health, "\n");
  int received = 0;
  sigwait(&stop_signals, &received);
  server.Drain();
  // Destroying the server would wait for a job that is still inside LightGBM.
  std::_Exit(0);
}

}  // namespace
}  // namespace isoclass

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a wrongly declared option.
int main(int argc, char** argv) {
  isoclass::ServerOptions options;
  CLI::App app("Serves isoclass over gRPC: rebalances class-imbalanced tables.");
  isoclass::AddFlags(app, options);
  app.set_version_flag("--version", ISOCLASS_VERSION);
  CLI11_PARSE(app, argc, argv);
  return isoclass::Serve(options);
}
