// A real server at its limits, and with clients that misbehave.

#include <atomic>
#include <future>
#include <thread>

#include "client/cpp/client.h"
#include "grpcpp/create_channel.h"
#include "proto/codec/plain_codec.h"
#include "proto/codec/status_codec.h"
#include "tests/support/matchers.h"
#include "tests/support/streams.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using absl::StatusCode;

constexpr size_t kMemoryLimit = size_t{256} << 20;

class LoadTest : public testing::Test {
 protected:
  void Start(ServerOptions options) {
    options.threads = 2;
    options.memory_limit = kMemoryLimit;
    server_ = StartServer(options);
    channel_ = grpc::CreateChannel(server_->address(), grpc::InsecureChannelCredentials());
  }

  // A header that claims over half of the budget, and so fits only by itself.
  static Requests LargeHeader() {
    Requests requests = {RequestsFor(NoiseTable(3, 2, 9), "random_under", 5).front()};
    requests[0].mutable_header()->set_row_count(900'000);
    return requests;
  }

  // Such a call that has its memory ends at once, for want of its rows.
  bool LargeCallIsAdmitted() {
    return Fails(Exchange(channel_, LargeHeader()), "900000 rows were declared");
  }

  // A large call that holds its memory and sends nothing more.
  std::unique_ptr<RawCall> Hog() {
    auto call = std::make_unique<RawCall>(channel_, LargeHeader());
    // Far more than flow control lets through unread, so the server has admitted the call.
    Requests rows = RequestsFor(NoiseTable(200'000, 1, 9), "", 10'000);
    call->Write({rows.begin() + 1, rows.end()});
    return call;
  }

  absl::Status Small(const std::string& steps = "smote") {
    return Exchange(channel_, RequestsFor(MixedTable({20, 8, 6}), steps, 100)).status();
  }

  std::unique_ptr<Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

TEST_F(LoadTest, ALargeCallWaitsForMemoryWhileSmallOnesPass) {
  Start({});
  const auto hog = Hog();
  auto waiting = std::async(std::launch::async, [&] { return LargeCallIsAdmitted(); });
  EXPECT_TRUE(Small().ok());
  EXPECT_EQ(waiting.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  hog->Cancel();
  EXPECT_TRUE(waiting.get());
}

TEST_F(LoadTest, ACallThatWaitsTooLongIsToldToRetry) {
  Start({.limits = {.queue_time = absl::Milliseconds(1)}});
  const auto hog = Hog();
  const absl::Status status = Exchange(channel_, LargeHeader()).status();
  EXPECT_TRUE(Fails(status, "no memory came free", StatusCode::kResourceExhausted));
  EXPECT_EQ(RetryDelayOf(status), std::chrono::seconds(1));
}

TEST_F(LoadTest, ACallThatHoldsMemoryIsRefusedRatherThanKeptWaiting) {
  Start({});
  const auto hog = Hog();
  const Requests unsized = RequestsFor(NoiseTable(700'000, 9, 9), "random_under", 10'000);
  const absl::Status status = Exchange(channel_, unsized).status();
  EXPECT_TRUE(Fails(status, "others hold", StatusCode::kResourceExhausted));
  EXPECT_TRUE(RetryDelayOf(status));
}

TEST_F(LoadTest, OpenCallsAreLimited) {
  Start({.max_calls = 1});
  const auto hog = Hog();
  EXPECT_TRUE(RetryDelayOf(Small()));
}

TEST_F(LoadTest, AWorkingSetThatCanNeverFitIsRefusedForGood) {
  Start({});
  const absl::Status status = Small("smote(sampling_strategy={b:1e8}),enn");
  EXPECT_TRUE(Fails(status, "memory limit is 268435456", StatusCode::kResourceExhausted));
  EXPECT_FALSE(RetryDelayOf(status));
}

TEST_F(LoadTest, AStalledWriterLosesItsMemory) {
  Start({.limits = {.stall_time = absl::Seconds(1)}});
  RawCall stalled(channel_, LargeHeader());
  EXPECT_TRUE(Fails(stalled.Await(), "sent no message for 1s", StatusCode::kDeadlineExceeded));
  EXPECT_TRUE(LargeCallIsAdmitted());
}

TEST_F(LoadTest, AStalledReaderLosesItsPlace) {
  Start({.max_calls = 1, .limits = {.stall_time = absl::Seconds(1)}});
  RawCall stalled(channel_,
                  RequestsFor(MixedTable({20, 8}), "smote(sampling_strategy={b:9e8})", 28));
  stalled.HalfClose();
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  while (!Small().ok()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_TRUE(Fails(stalled.Await(), "", StatusCode::kCancelled));
}

TEST_F(LoadTest, ACallHasATimeLimit) {
  Start({.limits = {.call_time = absl::Milliseconds(100)}});
  EXPECT_TRUE(Fails(Client(channel_).Resample(NoiseTable(30'000, 30'000, 40), {.steps = "all_knn"}),
                    "limit of 100ms", StatusCode::kDeadlineExceeded));
}

TEST_F(LoadTest, EachLimitNamesItself) {
  const Table table = MixedTable({20, 8, 6});
  Requests plain = {RequestsFor(table, "smote", 1).front(), {}};
  EncodePlain(table, 0, table.rows, *plain[1].mutable_plain());
  const std::vector<std::pair<CallLimits, std::string>> limits = {
      {{.upload = {.columns = 7}}, "8 columns; the limit is 7"},
      {{.upload = {.steps = 1}}, "2 steps; the limit is 1"},
      {{.upload = {.string_bytes = 3}}, "bytes; the limit is 3"},
      {{.classes = 2}, "3 classes; the limit is 2"},
      {{.output_rows = 59}, "60 rows; the limit is 59"}};
  for (const auto& [limit, message] : limits) {
    Start({.limits = limit});
    EXPECT_TRUE(Fails(Small("smote_enn"), message));
  }

  Start({.limits = {.upload = {.string_bytes = 100}}});
  const std::string long_text(101, 'x');
  plain[1].mutable_plain()->mutable_rows(0)->mutable_values(7)->set_string_value(long_text);
  EXPECT_TRUE(Fails(Exchange(channel_, plain), "101 bytes; the limit is 100"));
  Requests chunks = RequestsFor(table, "smote", 100);
  chunks[1].mutable_chunk()->mutable_columns(7)->add_new_strings(long_text);
  EXPECT_TRUE(Fails(Exchange(channel_, chunks), "101 bytes; the limit is 100"));
}

TEST_F(LoadTest, AMessageThatWouldSwellIsRefusedUnparsed) {
  Start({});
  Requests requests(1);
  for (int j = 0; j < 900'000; ++j) requests[0].mutable_header()->add_columns();
  EXPECT_TRUE(Fails(Exchange(channel_, requests), "over 800000 fields"));
}

TEST_F(LoadTest, ManyClientsSomeOfWhichLeaveGetRightAnswersAndGiveAllBack) {
  Start({});
  const Table table = NoiseTable(3000, 300, 8);
  const auto wanted = OutputText(RunSteps(table, "smote_tomek"));
  std::atomic<int> right = 0;
  std::vector<std::jthread> clients;
  for (int client = 0; client < 12; ++client) {
    clients.emplace_back([&, client] {
      for (int call = 0; call < 3; ++call) {
        CallOptions options;
        if (client % 2 == 1) options.timeout = std::chrono::milliseconds(client * call);
        const auto output = Client(channel_).Resample(table, {.steps = "smote_tomek"}, options);
        if (client % 2 == 0 && output.ok() && OutputText(*output) == wanted) ++right;
      }
    });
  }
  clients.clear();
  EXPECT_EQ(right, 18);
  EXPECT_TRUE(LargeCallIsAdmitted());
}

TEST_F(LoadTest, DrainingLetsAnOpenCallFinishAndTakesNoOther) {
  Start({});
  const Table table = NoiseTable(200'000, 9, 9);
  RawCall open(channel_, RequestsFor(table, "random_under", 10'000));
  std::jthread draining([&] { server_->Drain(); });
  while (Small().ok()) std::this_thread::yield();
  EXPECT_EQ(Small().code(), StatusCode::kUnavailable);
  EXPECT_TRUE(open.Finish().ok());
}

TEST_F(LoadTest, ACallThatOutlastsTheGracePeriodIsToldToGoElsewhere) {
  Start({.shutdown_grace = absl::Milliseconds(50)});
  const auto hog = Hog();
  server_->Drain();
  EXPECT_EQ(hog->Await().status().code(), StatusCode::kUnavailable);
}

TEST(Client, NeverSendsATokenInTheClearBeyondLoopback) {
  EXPECT_TRUE(Fails(Client("example.invalid:1").ListMethods({.token = "sesame"}), "needs TLS"));
  EXPECT_TRUE(Fails(Client("127.0.0.1:1").ListMethods({.token = "sesame\n"}), "line ends"));
}

}  // namespace
}  // namespace isoclass::test
