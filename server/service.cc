#include "server/service.h"

#include "absl/functional/function_ref.h"
#include "core/base/status.h"
#include "core/samplers/catalogue.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/roles_codec.h"
#include "server/resample_handler.h"

namespace isoclass {
namespace {

using Generated = v1::IsoclassService;

class Service final
    : public Generated::WithRawCallbackMethod_Resample<Generated::WithCallbackMethod_ListMethods<
          Generated::WithCallbackMethod_ChooseRoles<Generated::Service>>> {
 public:
  explicit Service(const CallResources& resources) : resources_(resources) {}

  RawReactor* Resample(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("Resample", NewResampleHandler(), *context, resources_);
  }

  grpc::ServerUnaryReactor* ListMethods(grpc::CallbackServerContext* context,
                                        const v1::ListMethodsRequest* /*request*/,
                                        v1::ListMethodsResponse* response) override {
    return Answer(context, "ListMethods", [&] {
      for (const Method& method : Catalogue()) *response->add_methods() = EncodeMethod(method);
      return absl::OkStatus();
    });
  }

  grpc::ServerUnaryReactor* ChooseRoles(grpc::CallbackServerContext* context,
                                        const v1::ChooseRolesRequest* request,
                                        v1::ChooseRolesResponse* response) override {
    return Answer(context, "ChooseRoles", [&]() -> absl::Status {
      ISOCLASS_ASSIGN_OR_RETURN(*response, AnswerChooseRoles(*request));
      return absl::OkStatus();
    });
  }

 private:
  // For a call that is quick enough to answer on gRPC's own thread.
  grpc::ServerUnaryReactor* Answer(grpc::CallbackServerContext* context, std::string_view rpc,
                                   absl::FunctionRef<absl::Status()> body) {
    CallRecord record{.rpc = rpc};
    absl::Status status = resources_.reception.Begin(*context, record);
    if (status.ok()) status = CatchingBadAlloc(body);
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(resources_.reception.End(*context, record, status));
    return reactor;
  }

  CallResources resources_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewService(const CallResources& resources) {
  return std::make_unique<Service>(resources);
}

}  // namespace isoclass
