// One Resample call: reads the upload, runs the job on the pool, and streams the reply.
#pragma once

#include <cstddef>

#include "grpcpp/server_context.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/server_callback.h"
#include "server/metrics.h"
#include "server/thread_pool.h"

namespace isoclass {

// What calls share. It must outlive them.
struct CallResources {
  ThreadPool& pool;
  Metrics& metrics;
  size_t memory_limit;
};

// Messages stay raw because gRPC's typed reader reports one that does not parse as the end of the
// stream, and half a table would then be resampled as if it were whole.
using RawReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// The reactor frees itself.
RawReactor* StartResampleCall(grpc::CallbackServerContext* context, const CallResources& resources);

}  // namespace isoclass
