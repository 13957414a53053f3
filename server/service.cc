#include "server/service.h"

#include "absl/functional/function_ref.h"
#include "core/base/status.h"
#include "core/samplers/catalogue.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/roles_codec.h"
#include "proto/codec/weights_codec.h"
#include "server/resample_handler.h"
#include "server/tuning_handlers.h"

namespace isoclass {
namespace {

using Generated = v1::IsoclassService;

using UnaryMethods = Generated::WithCallbackMethod_ListMethods<
    Generated::WithCallbackMethod_ChooseRoles<Generated::WithCallbackMethod_WeighClasses<
        Generated::WithCallbackMethod_CorrectPriors<Generated::Service>>>>;
using AllMethods = Generated::WithRawCallbackMethod_Resample<
    Generated::WithRawCallbackMethod_Tune<Generated::WithRawCallbackMethod_DrawSubsets<
        Generated::WithRawCallbackMethod_Evaluate<UnaryMethods>>>>;

class Service final : public AllMethods {
 public:
  explicit Service(const CallResources& resources) : resources_(resources) {}

  RawReactor* Resample(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("Resample", NewResampleHandler(), *context, resources_);
  }

  RawReactor* Tune(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("Tune", NewTuneHandler(), *context, resources_);
  }

  RawReactor* DrawSubsets(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("DrawSubsets", NewSubsetsHandler(), *context, resources_);
  }

  RawReactor* Evaluate(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("Evaluate", NewEvaluateHandler(), *context, resources_);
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

  grpc::ServerUnaryReactor* WeighClasses(grpc::CallbackServerContext* context,
                                         const v1::WeighClassesRequest* request,
                                         v1::WeighClassesResponse* response) override {
    return Answer(context, "WeighClasses", [&]() -> absl::Status {
      ISOCLASS_ASSIGN_OR_RETURN(*response, AnswerWeighClasses(*request));
      return absl::OkStatus();
    });
  }

  grpc::ServerUnaryReactor* CorrectPriors(grpc::CallbackServerContext* context,
                                          const v1::CorrectPriorsRequest* request,
                                          v1::CorrectPriorsResponse* response) override {
    return Answer(context, "CorrectPriors", [&]() -> absl::Status {
      ISOCLASS_ASSIGN_OR_RETURN(*response, AnswerCorrectPriors(*request));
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
