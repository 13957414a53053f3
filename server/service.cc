#include "server/service.h"

#include "core/base/status.h"
#include "core/samplers/catalogue.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/roles_codec.h"
#include "proto/codec/weights_codec.h"
#include "server/part_handlers.h"
#include "server/resample_handler.h"
#include "server/tuning_handlers.h"

namespace isoclass {
namespace {

using Generated = v1::IsoclassService;

using UnaryMethods = Generated::WithRawCallbackMethod_ListMethods<
    Generated::WithRawCallbackMethod_ChooseRoles<Generated::WithRawCallbackMethod_WeighClasses<
        Generated::WithRawCallbackMethod_CorrectPriors<Generated::Service>>>>;
using PartMethods =
    Generated::WithRawCallbackMethod_Neighbors<Generated::WithRawCallbackMethod_PlanStep<
        Generated::WithRawCallbackMethod_ScoreRows<UnaryMethods>>>;
using AllMethods = Generated::WithRawCallbackMethod_Resample<
    Generated::WithRawCallbackMethod_Tune<Generated::WithRawCallbackMethod_DrawSubsets<
        Generated::WithRawCallbackMethod_Evaluate<PartMethods>>>>;

absl::StatusOr<v1::ListMethodsResponse> AnswerListMethods(
    const v1::ListMethodsRequest& /*request*/) {
  v1::ListMethodsResponse response;
  for (const Method& method : Catalogue()) *response.add_methods() = EncodeMethod(method);
  return response;
}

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

  RawReactor* Neighbors(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("Neighbors", NewNeighborsHandler(), *context, resources_);
  }

  RawReactor* PlanStep(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("PlanStep", NewPlanStepHandler(), *context, resources_);
  }

  RawReactor* ScoreRows(grpc::CallbackServerContext* context) override {
    return StartStreamingCall("ScoreRows", NewScoreRowsHandler(), *context, resources_);
  }

  grpc::ServerUnaryReactor* ListMethods(grpc::CallbackServerContext* context,
                                        const grpc::ByteBuffer* request,
                                        grpc::ByteBuffer* response) override {
    return Answer("ListMethods", AnswerListMethods, *context, *request, *response);
  }

  grpc::ServerUnaryReactor* ChooseRoles(grpc::CallbackServerContext* context,
                                        const grpc::ByteBuffer* request,
                                        grpc::ByteBuffer* response) override {
    return Answer("ChooseRoles", AnswerChooseRoles, *context, *request, *response);
  }

  grpc::ServerUnaryReactor* WeighClasses(grpc::CallbackServerContext* context,
                                         const grpc::ByteBuffer* request,
                                         grpc::ByteBuffer* response) override {
    return Answer("WeighClasses", AnswerWeighClasses, *context, *request, *response);
  }

  grpc::ServerUnaryReactor* CorrectPriors(grpc::CallbackServerContext* context,
                                          const grpc::ByteBuffer* request,
                                          grpc::ByteBuffer* response) override {
    return Answer("CorrectPriors", AnswerCorrectPriors, *context, *request, *response);
  }

 private:
  // For a call that is quick enough to answer on gRPC's own thread. Its message is raw so that a
  // stranger's is never parsed.
  template <typename Request, typename Response>
  grpc::ServerUnaryReactor* Answer(std::string_view rpc,
                                   absl::StatusOr<Response> (*answer)(const Request&),
                                   grpc::CallbackServerContext& context, grpc::ByteBuffer in,
                                   grpc::ByteBuffer& out) {
    CallRecord record{.rpc = rpc};
    const absl::Status status = CatchingBadAlloc([&]() -> absl::Status {
      ISOCLASS_RETURN_IF_ERROR(resources_.reception.Begin(context, record));
      Request request;
      ISOCLASS_RETURN_IF_ERROR(Parse(in, request));
      ISOCLASS_ASSIGN_OR_RETURN(const Response response, answer(request));
      out = Serialize(response);
      return absl::OkStatus();
    });
    grpc::ServerUnaryReactor* reactor = context.DefaultReactor();
    reactor->Finish(resources_.reception.End(context, record, status));
    return reactor;
  }

  CallResources resources_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewService(const CallResources& resources) {
  return std::make_unique<Service>(resources);
}

}  // namespace isoclass
