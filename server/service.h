// The RPCs of isoclass.v1.IsoclassService.
#pragma once

#include <memory>

#include "grpcpp/impl/service_type.h"
#include "server/streaming_call.h"

namespace isoclass {

std::unique_ptr<grpc::Service> NewService(const CallResources& resources);

}  // namespace isoclass
