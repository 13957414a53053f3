// The C++ client against a mock that fails some calls and passes the rest to a real server.

#include <atomic>

#include "client/cpp/client.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/status_codec.h"
#include "server/server.h"
#include "tests/support/matchers.h"
#include "tests/support/streams.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;

class FlakyService final : public v1::IsoclassService::Service {
 public:
  // The first `failures` calls end with `failure`, after all of their reply but the report.
  grpc::Status Resample(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::ResampleResponse, v1::ResampleRequest>* stream) override {
    const bool fails = calls++ < failures;
    const auto header = context->client_metadata().find("authorization");
    if (header != context->client_metadata().end()) {
      authorization.assign(header->second.begin(), header->second.end());
    }
    grpc::ClientContext onward;
    const auto real = v1::IsoclassService::NewStub(channel_)->Resample(&onward);
    for (v1::ResampleRequest request; stream->Read(&request);) real->Write(request);
    real->WritesDone();
    for (v1::ResampleResponse response; real->Read(&response);) {
      if (!fails || !response.has_report()) stream->Write(response);
    }
    const grpc::Status status = real->Finish();
    return fails ? ToGrpc(failure) : status;
  }

  absl::Status failure;
  int failures = 0;
  std::atomic<int> calls = 0;
  std::string authorization;

 private:
  std::unique_ptr<Server> server_ = StartServer({});
  std::shared_ptr<grpc::Channel> channel_ =
      grpc::CreateChannel(server_->address(), grpc::InsecureChannelCredentials());
};

class RetryTest : public testing::Test {
 protected:
  RetryTest() {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    builder.RegisterService(&service_);
    mock_ = builder.BuildAndStart();
  }

  absl::StatusOr<Output> Call(absl::Status failure, int failures, CallOptions options = {}) {
    service_.failure = std::move(failure);
    service_.failures = failures;
    service_.calls = 0;
    options.retry.first_backoff = milliseconds(1);
    return Client(absl::StrCat("127.0.0.1:", port_)).Resample(table_, {}, options);
  }

  // Larger than the 256 KiB that gRPC itself would replay.
  Table table_ = MixedTable({20'000, 100});
  FlakyService service_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> mock_;
};

TEST_F(RetryTest, StartsOverWhenTheServerIsAwayOrBusy) {
  const auto wanted = OutputText(RunJob(table_, {}));
  for (const auto& failure : {absl::UnavailableError("away"), BusyError("full", milliseconds(2))}) {
    EXPECT_TRUE(OutputText(Call(failure, 4).value()) == wanted);
    EXPECT_EQ(service_.calls, 5);
  }
}

TEST_F(RetryTest, GivesUpAfterFiveAttempts) {
  EXPECT_TRUE(
      Fails(Call(absl::UnavailableError("away"), 5), "away", absl::StatusCode::kUnavailable));
  EXPECT_EQ(service_.calls, 5);
}

TEST_F(RetryTest, NothingElseIsTriedAgain) {
  for (const auto& failure : {absl::ResourceExhaustedError("no"), absl::InternalError("no"),
                              absl::InvalidArgumentError("no"), absl::AbortedError("no")}) {
    EXPECT_TRUE(Fails(Call(failure, 1), "no", failure.code()));
    EXPECT_EQ(service_.calls, 1);
  }
}

TEST_F(RetryTest, DoesNotWaitBeyondTheDeadline) {
  const absl::Status status = Call(BusyError("full", hours(2)), 1, {.timeout = hours(1)}).status();
  EXPECT_EQ(RetryDelayOf(status), hours(2));
  EXPECT_EQ(service_.calls, 1);
}

TEST_F(RetryTest, SendsTheToken) {
  EXPECT_TRUE(Call({}, 0, {.token = "sesame"}).ok());
  EXPECT_EQ(service_.authorization, "Bearer sesame");
}

TEST(Retrying, CancellingEndsTheWait) {
  std::stop_source stop;
  const absl::Status status = Retrying({}, std::nullopt, stop.get_token(), [&] {
    stop.request_stop();
    return BusyError("full", hours(2));
  });
  EXPECT_EQ(status.code(), absl::StatusCode::kCancelled);
}

}  // namespace
}  // namespace isoclass::test
