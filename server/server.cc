#include "server/server.h"

#include <algorithm>
#include <ctime>
#include <exception>
#include <future>
#include <limits>
#include <thread>

#include "core/base/status.h"
#include "grpc/grpc.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "prometheus/exposer.h"
#include "proto/codec/chunk_codec.h"
#include "server/credentials.h"
#include "server/process_memory.h"
#include "server/service.h"

namespace isoclass {
namespace {

constexpr const char* kServiceName = "isoclass.v1.IsoclassService";
// Stays SERVING while the server drains.
constexpr const char* kLivenessName = "liveness";

ServerOptions WithDefaults(ServerOptions options) {
  if (options.memory_limit == 0) options.memory_limit = DefaultMemoryLimit();
  // gRPC buffers a chunk or so for a call that waits, in the memory that the budget sets aside.
  const size_t affordable = options.memory_limit / (8 * kChunkBytes);
  if (options.max_calls == 0) options.max_calls = std::clamp<size_t>(affordable, 32, 4096);
  return options;
}

std::string WithPort(std::string_view address, int port) {
  return absl::StrCat(address.substr(0, address.rfind(':')), ":", port);
}

absl::Status CannotListen(std::string_view address) {
  return absl::UnavailableError(
      absl::StrCat("cannot listen on ", address, "; is it HOST:PORT, and is the port free?"));
}

void ConfigureConnections(const ServerOptions& options, grpc::ServerBuilder& builder) {
  // A long job is silent, so clients ping. By default gRPC hangs up on those that do.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  // Only a ping finds a client whose machine has vanished.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  const int64_t age = absl::ToInt64Milliseconds(options.connection_age);
  builder.AddChannelArgument(
      GRPC_ARG_MAX_CONNECTION_AGE_MS,
      static_cast<int>(std::min<int64_t>(age, std::numeric_limits<int>::max())));
  // A last resort against peers that pile up messages which no call has yet admitted.
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(std::max(options.memory_limit / 2, 128 * kChunkBytes)));
  // A fixed window bounds what a call that waits for memory can pile up. Probing would widen it.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, static_cast<int>(kChunkBytes));
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, static_cast<int>(kChunkBytes));
}

// A gRPC port that has the health service.
struct Listener {
  absl::Status Start(const std::string& address,
                     std::shared_ptr<grpc::ServerCredentials> credentials,
                     grpc::ServerBuilder& builder) {
    int port = 0;
    builder.AddListeningPort(address, std::move(credentials), &port);
    // Otherwise a second server would bind the same port, and take some of the calls.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    server = builder.BuildAndStart();
    if (!server) return CannotListen(address);
    bound = WithPort(address, port);
    server->GetHealthCheckService()->SetServingStatus(kLivenessName, true);
    SetServing(true);
    return absl::OkStatus();
  }

  void SetServing(bool serving) const {
    if (!server) return;
    for (const char* name : {"", kServiceName})
      server->GetHealthCheckService()->SetServingStatus(name, serving);
  }

  std::unique_ptr<grpc::Server> server;
  std::string bound;
};

class RunningServer final : public Server {
 public:
  RunningServer(const ServerOptions& options, int log_descriptor)
      : options_(WithDefaults(options)),
        log_(log_descriptor),
        reception_(options.access.token_file.empty() ? nullptr : &tokens_, *metrics_, log_),
        budget_(options_.memory_limit, /*queue_size=*/options_.max_calls / 2),
        calls_(options_.max_calls),
        lanes_(options.threads),
        service_(NewService({options_.limits, reception_, budget_, calls_, lanes_})) {
    AddReadings();
  }

  ~RunningServer() override {
    if (stopping_.valid()) stopping_.wait();
    for (const Listener* listener : {&main_, &probes_}) {
      if (listener->server) listener->server->Shutdown(std::chrono::system_clock::now());
    }
  }

  absl::Status Open() {
    ISOCLASS_ASSIGN_OR_RETURN(auto credentials, CredentialsFor(options_.listen, options_.access));
    if (const std::string& path = options_.access.token_file; !path.empty()) {
      ISOCLASS_RETURN_IF_ERROR(tokens_.Load(path));
      if (tokens_.empty()) return Invalid(path, " holds no token");
    }
    ISOCLASS_RETURN_IF_ERROR(ListenForMetrics());
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    ConfigureConnections(options_, builder);
    builder.RegisterService(service_.get());
    ISOCLASS_RETURN_IF_ERROR(main_.Start(options_.listen, std::move(credentials), builder));
    housekeeper_ = std::jthread([this](const std::stop_token& stop) { KeepHouse(stop); });
    if (options_.health_listen.empty()) return absl::OkStatus();
    grpc::ServerBuilder only_health;
    return probes_.Start(options_.health_listen, grpc::InsecureServerCredentials(), only_health);
  }

  std::string address() const override { return main_.bound; }
  std::string health_address() const override { return probes_.bound; }
  std::string metrics_address() const override {
    return WithPort(options_.metrics_listen, exposer_->GetListeningPorts().front());
  }

  void Drain() override {
    constexpr std::chrono::seconds kMoment(1);
    probes_.SetServing(false);
    main_.SetServing(false);
    const absl::Time deadline = absl::Now() + options_.shutdown_grace;
    stopping_ = std::async(std::launch::async, [this, deadline] {
      main_.server->Shutdown(absl::ToChronoTime(deadline));
    });
    // A call may still arrive from a client that has not yet heard. After that, what is left are
    // streams that never end by themselves, such as a watch on health.
    do {
      calls_.AwaitNone(deadline);
    } while (stopping_.wait_for(kMoment) == std::future_status::timeout && absl::Now() < deadline &&
             !calls_.AwaitNone(absl::Now()));
    grpc_server_cancel_all_calls(main_.server->c_server());
    stopping_.wait_for(kMoment);
    log_.Flush(absl::FromChrono(kMoment));
  }

 private:
  void AddReadings() {
    const auto add = [&](const char* name, const char* help, auto read) {
      metrics_->AddReading(name, help, [read] { return static_cast<double>(read()); });
    };
    add("isoclass_memory_limit_bytes", "The most that the process may hold.",
        [this] { return options_.memory_limit; });
    add("isoclass_memory_budget_bytes", "The part of that which calls may reserve.",
        [this] { return budget_.capacity(); });
    add("isoclass_memory_reserved_bytes", "What calls have reserved.",
        [this] { return budget_.usage().reserved; });
    add("isoclass_calls_queued", "Calls that wait for memory.",
        [this] { return budget_.usage().waiting; });
    add("isoclass_threads", "Threads that one job may use.", [this] { return lanes_.threads; });
    add("isoclass_log_lines_dropped_total", "Log lines lost because nothing read them.",
        [this] { return log_.dropped_lines(); });
    add("process_resident_memory_bytes", "Resident memory.", ResidentBytes);
    add("process_cpu_seconds_total", "User and system CPU time.",
        [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; });
  }

  absl::Status ListenForMetrics() {
    // The exposer would take a bare port as one on every interface.
    if (options_.metrics_listen.find(':') == std::string::npos) {
      return Invalid("the metrics address must be HOST:PORT, not ", options_.metrics_listen);
    }
    try {
      exposer_ = std::make_unique<prometheus::Exposer>(options_.metrics_listen);
    } catch (const std::exception&) {
      return CannotListen(options_.metrics_listen);
    }
    exposer_->RegisterCollectable(metrics_);
    return absl::OkStatus();
  }

  void KeepHouse(const std::stop_token& stop) {
    MemoryTrimmer trimmer(std::min(options_.memory_limit / 16, size_t{64} << 20));
    absl::Time loaded = absl::Now();
    while (!stop.stop_requested()) {
      absl::SleepFor(absl::Milliseconds(50));
      calls_.CheckTimes();
      trimmer.Check(budget_.usage().reserved);
      const AccessOptions& access = options_.access;
      if (access.token_file.empty() || absl::Now() - loaded < access.reload_interval) continue;
      loaded = absl::Now();
      if (const absl::Status status = tokens_.Load(access.token_file); !status.ok()) {
        reception_.Warn(absl::StrCat("the tokens stay as they were: ", status.message()));
      }
    }
  }

  const ServerOptions options_;
  Log log_;
  const std::shared_ptr<Metrics> metrics_ = std::make_shared<Metrics>();
  Tokens tokens_;
  Reception reception_;
  MemoryBudget budget_;
  OpenCalls calls_;
  Lanes lanes_;
  const std::unique_ptr<grpc::Service> service_;
  std::unique_ptr<prometheus::Exposer> exposer_;
  Listener main_;
  Listener probes_;
  std::future<void> stopping_;
  std::jthread housekeeper_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options,
                                                      int log_descriptor) {
  auto server = std::make_unique<RunningServer>(options, log_descriptor);
  ISOCLASS_RETURN_IF_ERROR(server->Open());
  return server;
}

}  // namespace isoclass
