// A real server on loopback, driven by the C++ client and by hand-made streams.

#include "server/server.h"

#include <functional>

#include "client/cpp/client.h"
#include "core/samplers/catalogue.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "isoclass/v1/service.grpc.pb.h"
#include "proto/codec/chunk_codec.h"
#include "proto/codec/plain_codec.h"
#include "proto/codec/status_codec.h"
#include "tests/support/matchers.h"
#include "tests/support/streams.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

class ServerTest : public testing::Test {
 protected:
  absl::StatusOr<Responses> Send(const Requests& requests) { return Exchange(channel_, requests); }

  // Reads a reply that has the whole table.
  static Output WholeReply(const Table& input, const Responses& responses) {
    Output output;
    size_t at = 0;
    for (const v1::ResampleResponse& response : responses) {
      if (response.has_sizes()) {
        output.added_rows = response.sizes().added_rows();
        output.table = input.AllocateLike(response.sizes().kept_rows() + output.added_rows);
        output.lineage.Resize(output.table.rows);
      } else if (response.has_rows()) {
        const v1::OutputRows& rows = response.rows();
        EXPECT_EQ(rows.synthetic(), at >= output.first_added());
        EXPECT_LT(response.ByteSizeLong(), kChunkBytes + 1024);
        EXPECT_TRUE(DecodeChunk(rows.chunk(), output.table, at).ok());
        std::ranges::copy(rows.parents(), reinterpret_cast<char*>(&output.lineage.parent[at]));
        std::ranges::copy(rows.partners(), reinterpret_cast<char*>(&output.lineage.partner[at]));
        at += rows.chunk().row_count();
      }
    }
    EXPECT_TRUE(responses.back().has_report());
    return output;
  }

  std::unique_ptr<Server> server_ = StartServer({.threads = 3, .memory_limit = 900'000'000});
  std::shared_ptr<grpc::Channel> channel_ =
      grpc::CreateChannel(server_->address(), grpc::InsecureChannelCredentials());
  Client client_{channel_};
};

TEST_F(ServerTest, EveryMethodGivesWhatItGivesInProcess) {
  const Table table = MixedTable({400, 90, 4});
  for (const Method& method : Catalogue()) {
    const Job job{.steps = method.name, .seed = 3};
    const Output remote = client_.Resample(table, job).value();
    const Output local = RunJob(table, job);
    EXPECT_EQ(OutputText(remote), OutputText(local)) << method.name;
    EXPECT_EQ(WarningsOf(remote), WarningsOf(local));
    EXPECT_EQ(remote.report.after(), local.report.after());
  }
}

TEST_F(ServerTest, NeighborsNeedsNoLabelAndAnswersPlainRowsPlainly) {
  const Table table{{Doubles("x", {0, 10, 3})}, 3};
  grpc::ClientContext context;
  const auto stream = v1::IsoclassService::NewStub(channel_)->Neighbors(&context);
  v1::NeighborsRequest request;
  v1::NeighborsHeader& header = *request.mutable_header();
  header.add_columns()->set_type(v1::COLUMN_TYPE_FLOAT64);
  header.set_query_rows(1);
  header.set_scale(v1::SCALE_NONE);
  stream->Write(request);
  EncodePlain(table, 0, table.rows, *request.mutable_plain());
  stream->WriteLast(request, {});
  v1::NeighborsResponse response;
  v1::NeighborLists lists;
  while (stream->Read(&response)) lists.MergeFrom(response.lists());
  ASSERT_TRUE(stream->Finish().ok());
  EXPECT_THAT(lists.plain_rows(), testing::ElementsAre(0, 1));
  EXPECT_THAT(lists.plain_distances(), testing::ElementsAre(9, 49));
}

TEST_F(ServerTest, AMatrixGoesThereAndBack) {
  const Table table = FloatTable(300, 40, 4, /*row_major=*/true);
  EXPECT_EQ(OutputText(client_.Resample(table, {}).value()), OutputText(RunJob(table, {})));
}

TEST_F(ServerTest, TypedStepsEqualTheirText) {
  const Table table = MixedTable({200, 50, 20});
  const std::vector<Step> steps = {
      {"random_over", 0.4, {{"shrinkage", ClassNumbers{{"b", 1}, {"c", 2}}}}},
      {"smote", ClassSizes{{"c", 99}}, {{"k_neighbors", 2.0}}},
      {"enn", ClassList{"a"}, {{"kind_sel", "mode"}}},
      {"random_under", NamedStrategy::kMajority}};
  const std::string text =
      "random_over(sampling_strategy=0.4,shrinkage={b:1,c:2}),"
      "smote(sampling_strategy={c:99},k_neighbors=2),enn(sampling_strategy=[a],kind_sel=mode),"
      "random_under(sampling_strategy=majority)";
  EXPECT_EQ(OutputText(client_.Resample(table, {.steps = steps, .scale = Scale::kNone}).value()),
            OutputText(RunJob(table, {.steps = text, .scale = Scale::kNone})));
}

TEST_F(ServerTest, TheWholeTableComesBackAtAnyChunkSize) {
  const Table table = MixedTable({40'000, 2000});
  const auto wanted = OutputText(RunSteps(table, "tomek_links,smote"));
  for (const size_t rows_per_chunk : {7, 1001, 42'000}) {
    const Responses reply = Send(RequestsFor(table, "tomek_links,smote", rows_per_chunk)).value();
    EXPECT_TRUE(OutputText(WholeReply(table, reply)) == wanted) << rows_per_chunk;
  }
}

TEST_F(ServerTest, PlainRowsAreAnsweredInKind) {
  const Table table = MixedTable({60, 15});
  Requests requests = {RequestsFor(table, "smote_enn", 1).front(), {}};
  EncodePlain(table, 0, table.rows, *requests[1].mutable_plain());
  v1::PlainRows rows;
  std::vector<RowId> parents;
  for (const Responses reply = Send(requests).value(); const auto& response : reply) {
    rows.MergeFrom(response.rows().plain());
    std::ranges::copy(response.rows().plain_parents(), std::back_inserter(parents));
  }
  const Output local = RunSteps(table, "smote_enn");
  v1::PlainRows wanted;
  EncodePlain(local.table, 0, local.table.rows, wanted);
  EXPECT_EQ(rows.SerializeAsString(), wanted.SerializeAsString());
  EXPECT_EQ(parents, local.lineage.parent);
}

TEST_F(ServerTest, ADictionaryMayOutgrowAMessage) {
  Table table = TwoClasses(Range(0, 5999), Range(0, 9));
  Texts notes;
  for (size_t row = 0; row < table.rows; ++row)
    notes.emplace_back(std::string(1000, 'x') + std::to_string(row));
  table.columns.push_back(Column::OfStrings({"note"}, notes));
  EXPECT_TRUE(OutputText(client_.Resample(table, {}).value()) == OutputText(RunJob(table, {})));
}

TEST_F(ServerTest, AMalformedStreamIsRefusedByFieldAndTheServerCarriesOn) {
  // The header, the dictionaries, and one chunk.
  const Requests valid = RequestsFor(MixedTable({20, 8}), "smote", 100);
  const auto header = [](Requests& r) { return r[0].mutable_header(); };
  const auto column = [](Requests& r, int j) { return r[2].mutable_chunk()->mutable_columns(j); };
  const auto plain_row = [](Requests& r, int cells) {
    r.resize(1);
    auto* row = r.emplace_back().mutable_plain()->add_rows();
    for (int j = 0; j < cells; ++j) row->add_values()->set_number_value(0.5);
  };
  const std::vector<std::pair<std::string, std::function<void(Requests&)>>> faults = {
      {"header", [](Requests& r) { r.clear(); }},
      {"header", [](Requests& r) { r.erase(r.begin()); }},
      {"header", [](Requests& r) { r.push_back(r[0]); }},
      {"part", [](Requests& r) { r.emplace_back(); }},
      {"chunk", [](Requests& r) { r.resize(1); }},
      {"header.columns", [&](Requests& r) { header(r)->clear_columns(); }},
      {"header.columns", [&](Requests& r) { header(r)->mutable_columns(1)->set_name("wide"); }},
      {"header.columns[1].type", [&](Requests& r) { header(r)->mutable_columns(1)->clear_type(); }},
      {"header.job", [&](Requests& r) { header(r)->mutable_job()->set_steps_text("smoot"); }},
      {"header.job",
       [&](Requests& r) { header(r)->mutable_job()->add_steps()->set_method("enn"); }},
      {"header.row_count", [&](Requests& r) { header(r)->set_row_count(uint64_t{1} << 61); }},
      {"header.row_count", [&](Requests& r) { header(r)->set_row_count(29); }},
      {"chunk.row_count", [&](Requests& r) { header(r)->set_row_count(27); }},
      {"chunk.columns", [](Requests& r) { r[2].mutable_chunk()->add_columns(); }},
      {"chunk.columns[0].values",
       [](Requests& r) { r[2].mutable_chunk()->set_row_count(28 + (1U << 29)); }},
      {"chunk.columns[1].values", [&](Requests& r) { column(r, 1)->mutable_values()->pop_back(); }},
      {"chunk.columns[1].validity", [&](Requests& r) { column(r, 1)->set_validity("x"); }},
      {"chunk.columns[1].new_strings", [&](Requests& r) { column(r, 1)->add_new_strings("x"); }},
      {"chunk.columns[4].values", [&](Requests& r) { column(r, 4)->mutable_values()->at(0) = 2; }},
      {"chunk.columns[7].values", [&](Requests& r) { column(r, 7)->mutable_values()->at(0) = 2; }},
      {"chunk.columns[7].values",
       [&](Requests& r) { column(r, 7)->mutable_values()->at(3) = '\xff'; }},
      {"chunk", [&](Requests& r) { std::ranges::fill(*column(r, 7)->mutable_values(), 0); }},
      {"plain", [](Requests& r) { r.emplace_back().mutable_plain(); }},
      {"plain.rows[0]", [&](Requests& r) { plain_row(r, 3); }},
      {"plain.rows[0][2]", [&](Requests& r) { plain_row(r, 8); }}};
  for (const auto& [field, spoil] : faults) {
    Requests requests = valid;
    spoil(requests);
    const absl::Status status = Send(requests).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << field << ": " << status;
    EXPECT_EQ(FieldOf(status), field) << status;
    EXPECT_TRUE(Send(valid).ok());
  }
}

TEST_F(ServerTest, ATableBeyondTheMemoryLimitIsRefusedOnItsHeader) {
  Requests requests = {RequestsFor(MixedTable({5, 5}), "smote", 10).front()};
  requests[0].mutable_header()->set_row_count(1'000'000'000);
  EXPECT_TRUE(Fails(Send(requests), "limit is 900000000", absl::StatusCode::kResourceExhausted));
}

TEST_F(ServerTest, ReportsProgressAndStopsWhenCancelled) {
  std::stop_source stop;
  Monitor monitor(stop.get_token(), [&](const Progress& progress) {
    if (progress.stage == "smote") stop.request_stop();
  });
  EXPECT_TRUE(Fails(client_.Resample(NoiseTable(50'001, 49'999, 32),
                                     {.steps = "smote(k_neighbors=250)"}, {.monitor = &monitor}),
                    "", absl::StatusCode::kCancelled));
  EXPECT_TRUE(client_.Resample(MixedTable({20, 8}), {}).ok());
}

TEST_F(ServerTest, HonoursADeadline) {
  EXPECT_TRUE(
      Fails(client_.Resample(NoiseTable(50'001, 49'999, 32), {.steps = "smote(k_neighbors=250)"},
                             {.timeout = std::chrono::milliseconds(200)}),
            "", absl::StatusCode::kDeadlineExceeded));
}

TEST_F(ServerTest, AClientMayLeaveInTheMiddleOfAHugeReply) {
  grpc::ClientContext context;
  const auto stream = v1::IsoclassService::NewStub(channel_)->Resample(&context);
  for (const auto& request :
       RequestsFor(MixedTable({20, 8}), "smote(sampling_strategy={b:9e8})", 28)) {
    stream->Write(request);
  }
  stream->WritesDone();
  v1::ResampleResponse response;
  while (!response.rows().synthetic()) ASSERT_TRUE(stream->Read(&response));
  context.TryCancel();
  EXPECT_EQ(stream->Finish().error_code(), grpc::StatusCode::CANCELLED);
  EXPECT_TRUE(client_.Resample(MixedTable({20, 8}), {}).ok());
}

TEST_F(ServerTest, ListsTheCatalogue) {
  const std::vector<v1::Method> methods = client_.ListMethods().value();
  ASSERT_EQ(methods.size(), Catalogue().size());
  const auto smote = std::ranges::find(methods, "smote", &v1::Method::name);
  ASSERT_NE(smote, methods.end());
  EXPECT_EQ(smote->parameters(0).name(), "k_neighbors");
  EXPECT_EQ(smote->parameters(0).type(), v1::PARAMETER_TYPE_INTEGER);
  EXPECT_EQ(smote->parameters(0).default_value().number_value(), 5);
}

TEST_F(ServerTest, ChoosesRoles) {
  v1::ChooseRolesRequest request;
  for (const char* name : {"user_id", "serial", "Class"}) {
    v1::ColumnProfile* column = request.add_columns();
    column->set_name(name);
    column->set_kind(v1::COLUMN_KIND_INTEGER);
    column->set_values(100);
    column->set_distinct(100);
  }
  v1::ChooseRolesResponse response;
  const auto ask = [&] {
    grpc::ClientContext context;
    return FromGrpc(
        v1::IsoclassService::NewStub(channel_)->ChooseRoles(&context, request, &response));
  };
  request.mutable_options()->set_label("clas");
  EXPECT_EQ(FieldOf(ask()), "options");
  request.mutable_options()->set_label("class");
  ASSERT_TRUE(ask().ok());
  EXPECT_EQ(response.choices(0).usage(), v1::USAGE_CARRIED);
  EXPECT_EQ(response.choices(1).usage(), v1::USAGE_NUMERIC);
  EXPECT_EQ(response.choices(2).usage(), v1::USAGE_LABEL);
  EXPECT_EQ(response.warnings(0).code(), "id_like_feature");
  request.set_strict(true);
  EXPECT_EQ(ask().code(), absl::StatusCode::kFailedPrecondition);
  request.mutable_columns(1)->clear_kind();
  EXPECT_EQ(FieldOf(ask()), "columns[1].kind");
}

TEST_F(ServerTest, APortInUseIsAnError) {
  constexpr absl::StatusCode kCode = absl::StatusCode::kUnavailable;
  EXPECT_TRUE(Fails(Server::Start({.listen = server_->address(), .metrics_listen = "127.0.0.1:0"}),
                    server_->address(), kCode));
  EXPECT_TRUE(
      Fails(Server::Start({.listen = "127.0.0.1:0", .metrics_listen = server_->metrics_address()}),
            server_->metrics_address(), kCode));
}

}  // namespace
}  // namespace isoclass::test
