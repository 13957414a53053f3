// The life of a call that uploads a table: it waits for memory, reads the table, runs its job in a
// lane, and streams the answer.
#pragma once

#include <memory>
#include <string_view>

#include "grpcpp/server_context.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/server_callback.h"
#include "server/handler.h"
#include "server/lanes.h"
#include "server/memory_budget.h"
#include "server/open_calls.h"
#include "server/options.h"
#include "server/reception.h"

namespace isoclass {

// What calls share. It must outlive them.
struct CallResources {
  const CallLimits& limits;
  Reception& reception;
  MemoryBudget& budget;
  OpenCalls& calls;
  Lanes& lanes;
};

// Messages stay raw because gRPC's typed reader reports one that does not parse as the end of the
// stream, and half a table would then be resampled as if it were whole.
using RawReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// The reactor frees itself. `rpc` must be a literal.
RawReactor* StartStreamingCall(std::string_view rpc, std::unique_ptr<Handler> handler,
                               grpc::CallbackServerContext& context,
                               const CallResources& resources);

}  // namespace isoclass
