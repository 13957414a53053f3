// Times the C++ client from memory to memory, for interfaces.py.
//
//   isoclass-bench-client SERVER TABLE.arrow STEPS
//
// Prints as JSON the rows of the result and the best seconds in this process. Unless SERVER is
// "none", it adds those through the server, and those of a bare gRPC stream of the same bytes.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <span>

#include "client/cli/files/table_file.h"
#include "client/cli/tables/arrow_ops.h"
#include "client/cli/tables/prepare.h"
#include "client/cpp/client.h"
#include "core/base/status.h"
#include "grpcpp/grpcpp.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

// Sends `bytes` of nothing in particular, in messages of the usual size.
void SendBytes(size_t bytes, auto& message, v1::Chunk& chunk, auto& stream) {
  std::string& payload = *chunk.add_columns()->mutable_values();
  for (; bytes > 0; bytes -= payload.size()) {
    payload.resize(std::min(bytes, kChunkBytes));
    stream.Write(message);
  }
}

// gRPC with its default settings on loopback, which does no work and keeps nothing.
class BareStream final : public v1::IsoclassService::Service {
 public:
  BareStream(size_t up, size_t down) : up_(up), down_(down) {
    int port = 0;
    server_ = grpc::ServerBuilder()
                  .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                  .RegisterService(this)
                  .BuildAndStart();
    grpc::ChannelArguments direct;
    direct.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stub_ = v1::IsoclassService::NewStub(grpc::CreateCustomChannel(
        absl::StrCat("127.0.0.1:", port), grpc::InsecureChannelCredentials(), direct));
  }

  absl::Status Call() const {
    grpc::ClientContext context;
    const auto stream = stub_->Resample(&context);
    v1::ResampleRequest request;
    SendBytes(up_, request, *request.mutable_chunk(), *stream);
    stream->WritesDone();
    for (v1::ResampleResponse response; stream->Read(&response);) {
    }
    return FromGrpc(stream->Finish());
  }

  grpc::Status Resample(
      grpc::ServerContext* /*context*/,
      grpc::ServerReaderWriter<v1::ResampleResponse, v1::ResampleRequest>* stream) override {
    for (v1::ResampleRequest request; stream->Read(&request);) {
    }
    v1::ResampleResponse response;
    SendBytes(down_, response, *response.mutable_rows()->mutable_chunk(), *stream);
    return grpc::Status::OK;
  }

 private:
  size_t up_;
  size_t down_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<v1::IsoclassService::Stub> stub_;
};

bool AreEqual(const Output& a, const Output& b) {
  const auto bytes = [](const Table& table) {
    v1::Chunk chunk;
    EncodeChunk(table, table.rows - std::min<size_t>(table.rows, 1000),
                std::min<size_t>(table.rows, 1000), chunk);
    return chunk.SerializeAsString();
  };
  return a.lineage.parent == b.lineage.parent && a.lineage.partner == b.lineage.partner &&
         bytes(a.table) == bytes(b.table);
}

absl::Status Run(std::span<char*> arguments) {
  if (arguments.size() != 4) return Invalid("usage: SERVER TABLE.arrow STEPS");
  InitializeArrow();
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, ReadTableFile(arguments[2], {}));
  ISOCLASS_ASSIGN_OR_RETURN(const Prepared prepared, Prepare(source, {.label = "label"}));
  const Table& table = prepared.table;
  const Job job{.steps = arguments[3], .scale = Scale::kNone};
  Monitor monitor;
  const auto in_process = [&] {
    return ResampleInProcess(table, job, Shape::kWholeTable, monitor);
  };
  ISOCLASS_ASSIGN_OR_RETURN(const Output wanted, in_process());

  std::map<std::string_view, double> best;
  const auto time = [&](std::string_view name, const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best[name] = best.contains(name) ? std::min(best[name], taken.count()) : taken.count();
    return result;
  };
  const Client client(arguments[1]);
  const BareStream bare(table.rows * table.RowBytes(),
                        wanted.added_rows * (table.RowBytes() + (2 * sizeof(RowId))));
  const auto enough = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  for (int round = 0; round < 30 && (round == 0 || std::chrono::steady_clock::now() < enough);
       ++round) {
    ISOCLASS_RETURN_IF_ERROR(time("in_process", in_process).status());
    if (std::string_view(arguments[1]) == "none") continue;
    ISOCLASS_RETURN_IF_ERROR(time("bare_stream", [&] { return bare.Call(); }));
    ISOCLASS_ASSIGN_OR_RETURN(const Output remote,
                              time("remote", [&] { return client.Resample(table, job); }));
    if (!AreEqual(remote, wanted)) return absl::InternalError("the server's result differs");
  }
  std::cout << R"({"rows": )" << wanted.table.rows;
  for (const auto& [name, seconds] : best) std::cout << ", \"" << name << "\": " << seconds;
  std::cout << "}\n";
  return absl::OkStatus();
}

}  // namespace
}  // namespace isoclass

int main(int argc, char** argv) {
  const absl::Status status = isoclass::Run({argv, static_cast<size_t>(argc)});
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
