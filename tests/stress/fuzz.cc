#include "tests/stress/fuzz.h"

#include <array>
#include <set>
#include <string>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/log/globals.h"
#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "core/base/status.h"
#include "core/pipeline/step_syntax.h"
#include "core/samplers/catalogue.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/plain_codec.h"
#include "proto/codec/reply_encoder.h"
#include "proto/codec/upload_decoder.h"
#include "tests/support/streams.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

// One text, or the serialized messages of a stream.
using Input = std::vector<std::string>;

template <typename Items>
const auto& Any(const Items& items, Random& random) {
  return items[random.Below(items.size())];
}

void MutateBytes(std::string& bytes, std::string_view donor, Random& random) {
  using std::string_view_literals::operator""sv;
  static constexpr std::array kPieces = {"("sv,
                                         ")"sv,
                                         "{"sv,
                                         "}"sv,
                                         "["sv,
                                         "]"sv,
                                         ","sv,
                                         ":"sv,
                                         "="sv,
                                         "'"sv,
                                         R"(")"sv,
                                         R"(\)"sv,
                                         "-1"sv,
                                         "1e308"sv,
                                         "nan"sv,
                                         "none"sv,
                                         "9223372036854775808"sv,
                                         "\0"sv,
                                         "\xff\xff\xff\xff\x0f"sv,
                                         "\xff\xff\xff\x7f"sv,
                                         "\0\0\0\0\0\0\xf0\x7f"sv,
                                         "\xff\xff\xff\xff\xff\xff\xef\x7f"sv};
  const size_t at = random.Below(bytes.size() + 1);
  const std::string_view piece =
      random.Below(2) == 0 ? Any(kPieces, random)
                           : donor.substr(random.Below(donor.size() + 1), 1 + random.Below(24));
  // Most keep the length, so that the message around them still parses.
  const size_t kind = random.Below(6);
  if (kind == 0) {
    bytes.erase(at, 1 + random.Below(8));
  } else if (kind == 1) {
    bytes.insert(at, piece);
  } else if (kind < 4) {
    bytes.replace(at, piece.size(), piece.substr(0, bytes.size() - at));
  } else if (at < bytes.size()) {
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.Below(8)));
  }
}

void Mutate(Input& input, const Input& donor, Random& random) {
  const auto place = input.begin() + static_cast<ptrdiff_t>(random.Below(input.size()));
  const size_t kind = input.size() == 1 ? 0 : random.Below(16);
  if (kind == 1) {
    input.erase(place);
  } else if (kind == 2) {
    input.insert(place, Any(donor, random));
  } else if (kind == 3) {
    // Protobuf merges two messages that are written one after the other.
    *place += Any(donor, random);
  } else {
    MutateBytes(*place, Any(donor, random), random);
  }
}

// The letters of an error outside its quotations.
std::string KindOf(const absl::Status& status) {
  std::string_view text = status.message();
  std::string kind(text.substr(0, text.find('\'')));
  if (const size_t last = text.rfind('\''); last != std::string_view::npos)
    kind += text.substr(last);
  std::erase_if(kind, [](char c) { return !absl::ascii_islower(c); });
  return kind;
}

FuzzTotals Fuzz(std::vector<Input> corpus, const FuzzBounds& bounds,
                absl::FunctionRef<absl::Status(const Input&)> run) {
  constexpr size_t kMaxCorpus = 5000;
  const size_t seeds = corpus.size();
  Random random(bounds.seed);
  std::set<std::string> kinds;
  FuzzTotals totals;
  for (; totals.inputs < bounds.inputs && absl::Now() < bounds.deadline; ++totals.inputs) {
    Input input = corpus[random.Below(random.Below(2) == 0 ? seeds : corpus.size())];
    do {
      Mutate(input, Any(corpus, random), random);
    } while (random.Below(2) == 0);
    const absl::Status status = run(input);
    ABSL_CHECK(status.ok() || absl::IsInvalidArgument(status) ||
               absl::IsResourceExhausted(status) || absl::IsFailedPrecondition(status))
        << "input " << totals.inputs << " of seed " << bounds.seed << ": " << status;
    totals.accepted += status.ok() ? 1 : 0;
    const bool is_new = status.ok() ? random.Below(100) == 0 : kinds.insert(KindOf(status)).second;
    if (is_new && corpus.size() < kMaxCorpus) corpus.push_back(std::move(input));
  }
  totals.kinds_of_error = kinds.size();
  return totals;
}

absl::Status Modest(size_t bytes) {
  return bytes < (size_t{64} << 20) ? absl::OkStatus() : absl::ResourceExhaustedError("too large");
}

absl::Status RunStream(const Input& input) {
  UploadDecoder decoder({}, Modest);
  for (const std::string& bytes : input) {
    v1::ResampleRequest request;
    if (!request.ParseFromString(bytes)) return Invalid("it does not parse");
    ISOCLASS_RETURN_IF_ERROR(decoder.Add(request));
  }
  ISOCLASS_ASSIGN_OR_RETURN(const Upload upload, std::move(decoder).Finish());
  Monitor monitor;
  ISOCLASS_ASSIGN_OR_RETURN(Resampling result,
                            Resample(upload.table, upload.job, monitor,
                                     {.output_rows = 2000, .reserve = Modest}, upload.part));
  ReplyEncoder reply(std::move(result), upload.changes_only, upload.plain);
  v1::ResampleResponse response;
  while (!reply.done()) reply.Next(response);
  ABSL_CHECK(response.has_report());
  return absl::OkStatus();
}

// Of a table with many more rows of the first class.
void MakeAPart(const Table& table, v1::Header& header) {
  v1::Whole& whole = *header.mutable_whole();
  whole.set_step(0);
  for (const auto& [label, size] : CountsOf(table)) {
    whole.add_sizes(whole.labels().empty() ? 900 : size);
    whole.add_labels(label);
  }
  *whole.mutable_original_sizes() = whole.sizes();
  for (const Moments& moments : MomentsOf(table.WithRole(Role::kFeature))) {
    v1::Summary& summary = *whole.add_summaries();
    summary.set_count(moments.count);
    summary.set_mean(moments.mean);
    summary.set_variance(moments.variance);
  }
  header.mutable_added()->set_first(870);
  header.mutable_added()->set_count(40);
}

absl::Status RunStepText(const Input& input) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Step> steps, ParseSteps(input.front()));
  ISOCLASS_ASSIGN_OR_RETURN(const Plan plan, MakePlan({.steps = steps}));
  const Plan again = MakePlan(DecodeJob(EncodeJob({.steps = steps})).value()).value();
  ABSL_CHECK(std::ranges::equal(plan, again, {}, &PlannedStep::method, &PlannedStep::method));
  return absl::OkStatus();
}

}  // namespace

FuzzTotals FuzzStreams(const FuzzBounds& bounds) {
  // Protobuf logs each string that is not UTF-8.
  const absl::log_internal::ScopedMinLogLevel quiet(absl::LogSeverityAtLeast::kFatal);
  const Table table = MixedTable({14, 7, 3});
  std::vector<Input> corpus;
  for (const Method& method : Catalogue()) {
    const size_t form = corpus.size() % 4;
    Requests requests = RequestsFor(table, method.name, form == 0 ? 9 : table.rows);
    v1::Header& header = *requests[0].mutable_header();
    if (form == 1) header.set_row_count(table.rows);
    if (form == 2) *header.mutable_job() = EncodeJob({.steps = std::vector<Step>{{method.name}}});
    header.set_changes_only(corpus.size() % 3 == 0);
    if (method.division.way == Way::kGrow && corpus.size() % 2 == 0) MakeAPart(table, header);
    if (form == 3) {
      requests.resize(1);
      EncodePlain(table, 0, table.rows, *requests.emplace_back().mutable_plain());
    }
    Input& input = corpus.emplace_back();
    for (const v1::ResampleRequest& request : requests)
      input.push_back(request.SerializeAsString());
  }
  return Fuzz(std::move(corpus), bounds, RunStream);
}

FuzzTotals FuzzSteps(const FuzzBounds& bounds) {
  std::vector<Input> corpus = {
      {R"(smote(sampling_strategy={ok:5000,'a\'b':7}), enn(sampling_strategy=[a, "b"]))"},
      {"random_over(sampling_strategy=0.5,shrinkage={b:1,c:2}),random_under"}};
  for (const Method& method : Catalogue()) {
    std::string text = method.name + "(sampling_strategy=all";
    for (const Parameter& parameter : method.parameters) {
      absl::StrAppend(&text, ",", parameter.name, "=", ValueText(parameter.default_value));
    }
    corpus.push_back({text + ")"});
  }
  return Fuzz(std::move(corpus), bounds, RunStepText);
}

}  // namespace isoclass::test
