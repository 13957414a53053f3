#include "server/server.h"

#include <exception>

#include "absl/functional/function_ref.h"
#include "core/base/status.h"
#include "core/samplers/catalogue.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/server_builder.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "prometheus/exposer.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/roles_codec.h"
#include "proto/codec/status_codec.h"
#include "server/resample_call.h"

namespace isoclass {
namespace {

using Generated = v1::IsoclassService;

class Service final
    : public Generated::WithRawCallbackMethod_Resample<Generated::WithCallbackMethod_ListMethods<
          Generated::WithCallbackMethod_ChooseRoles<Generated::Service>>> {
 public:
  explicit Service(const CallResources& resources) : resources_(resources) {}

  RawReactor* Resample(grpc::CallbackServerContext* context) override {
    return StartResampleCall(context, resources_);
  }

  grpc::ServerUnaryReactor* ListMethods(grpc::CallbackServerContext* context,
                                        const v1::ListMethodsRequest* /*request*/,
                                        v1::ListMethodsResponse* response) override {
    return Answer(context, Rpc::kListMethods, [&] {
      for (const Method& method : Catalogue()) *response->add_methods() = EncodeMethod(method);
      return absl::OkStatus();
    });
  }

  grpc::ServerUnaryReactor* ChooseRoles(grpc::CallbackServerContext* context,
                                        const v1::ChooseRolesRequest* request,
                                        v1::ChooseRolesResponse* response) override {
    return Answer(context, Rpc::kChooseRoles, [&]() -> absl::Status {
      ISOCLASS_ASSIGN_OR_RETURN(*response, AnswerChooseRoles(*request));
      return absl::OkStatus();
    });
  }

 private:
  // For a call that is quick enough to answer on gRPC's own thread.
  grpc::ServerUnaryReactor* Answer(grpc::CallbackServerContext* context, Rpc rpc,
                                   absl::FunctionRef<absl::Status()> body) {
    const auto start = resources_.metrics.BeginCall(rpc);
    const absl::Status status = body();
    resources_.metrics.EndCall(rpc, start, status.code());
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(ToGrpc(status));
    return reactor;
  }

  CallResources resources_;
};

std::string WithPort(std::string_view address, int port) {
  return absl::StrCat(address.substr(0, address.rfind(':')), ":", port);
}

class RunningServer final : public Server {
 public:
  explicit RunningServer(const ServerOptions& options)
      : options_(options),
        pool_(options.threads),
        service_({pool_, metrics_, options.memory_limit}) {}

  ~RunningServer() override { Shutdown(std::chrono::milliseconds(0)); }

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
    exposer_->RegisterCollectable(metrics_.registry());
    return absl::OkStatus();
  }

  absl::Status ListenForCalls() {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    builder.AddListeningPort(options_.listen, grpc::InsecureServerCredentials(), &port_);
    // Otherwise a second server would bind the same port, and take some of the calls.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    // A long job is silent, so clients ping. By default gRPC hangs up on those that do.
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder.RegisterService(&service_);
    server_ = builder.BuildAndStart();
    if (!server_) return CannotListen(options_.listen);
    server_->GetHealthCheckService()->SetServingStatus(Generated::service_full_name(), true);
    return absl::OkStatus();
  }

  std::string address() const override { return WithPort(options_.listen, port_); }

  std::string metrics_address() const override {
    return WithPort(options_.metrics_listen, exposer_->GetListeningPorts().front());
  }

  void Shutdown(std::chrono::milliseconds grace) override {
    if (!server_) return;
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(std::chrono::system_clock::now() + grace);
    server_.reset();
  }

 private:
  static absl::Status CannotListen(std::string_view address) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", address, "; is it HOST:PORT, and is the port free?"));
  }

  ServerOptions options_;
  ThreadPool pool_;
  Metrics metrics_;
  Service service_;
  std::unique_ptr<prometheus::Exposer> exposer_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  auto server = std::make_unique<RunningServer>(options);
  ISOCLASS_RETURN_IF_ERROR(server->ListenForMetrics());
  ISOCLASS_RETURN_IF_ERROR(server->ListenForCalls());
  return server;
}

}  // namespace isoclass
