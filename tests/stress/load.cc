#include "tests/stress/load.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/log/absl_check.h"
#include "absl/time/clock.h"
#include "client/cpp/client.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/create_channel_posix.h"
#include "proto/codec/status_codec.h"
#include "tests/support/streams.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

size_t Digest(const Output& output) {
  size_t digest = absl::HashOf(output.kept, output.lineage.parent, output.lineage.partner);
  for (const Column& column : output.table.columns) {
    const std::string_view cells(reinterpret_cast<const char*>(column.bytes()),
                                 output.table.rows * CellBytes(column.type()));
    digest = absl::HashOf(digest, cells);
  }
  return digest;
}

struct Request {
  Request(Table input, std::string steps, Shape wanted_shape)
      : table(std::move(input)), job{.steps = std::move(steps)}, shape(wanted_shape) {
    Monitor monitor;
    digest = Digest(ResampleInProcess(table, job, shape, monitor).value());
  }

  // "right", "wrong", or the reason of the error.
  std::string Send(const Client& client, CallOptions options = {}) const {
    options.shape = shape;
    const absl::StatusOr<Output> output = client.Resample(table, job, options);
    if (!output.ok()) return ReasonOf(output.status());
    return Digest(*output) == digest ? "right" : "wrong";
  }

  Table table;
  Job job;
  Shape shape;
  size_t digest;
};

// Calls `turn` on each client's thread until the deadline. Returns how often it gave each outcome,
// and appends the time of each to `seconds`.
Figures Repeat(const Load& load, std::vector<double>& seconds,
               absl::FunctionRef<std::string(Random&)> turn) {
  std::mutex mutex;
  Figures outcomes;
  std::vector<std::jthread> threads;
  for (size_t client = 0; client < load.clients; ++client) {
    threads.emplace_back([&, client] {
      Random random(client);
      for (absl::Time start; (start = absl::Now()) < load.deadline;) {
        const std::string outcome = turn(random);
        const std::scoped_lock lock(mutex);
        seconds.push_back(absl::ToDoubleSeconds(absl::Now() - start));
        ++outcomes[outcome];
      }
    });
  }
  threads.clear();
  return outcomes;
}

// Cuts the connection under a call, as a crashed client would.
std::string SendAndHangUp(const Request& request, const std::string& address,
                          absl::Duration after) {
  const auto port = static_cast<uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
  const sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const int own = socket(AF_INET, SOCK_STREAM, 0);
  ABSL_CHECK_EQ(connect(own, reinterpret_cast<const sockaddr*>(&server), sizeof(server)), 0);
  fcntl(own, F_SETFL, O_NONBLOCK);
  const Client client(grpc::CreateInsecureChannelFromFd("dropped", dup(own)));
  const std::jthread cutter([=] {
    absl::SleepFor(after);
    shutdown(own, SHUT_RDWR);
    close(own);
  });
  return request.Send(client, {.retry = {.attempts = 1}});
}

std::string SendAndCancel(const Request& request, const Client& client, absl::Duration after) {
  std::stop_source stop;
  Monitor monitor(stop.get_token());
  const std::jthread canceller([&] {
    absl::SleepFor(after);
    stop.request_stop();
  });
  return request.Send(client, {.monitor = &monitor});
}

std::string SendMalformed(Requests requests, const std::string& address, Random& random) {
  const size_t fault = random.Below(4);
  if (fault == 0) requests[0].mutable_header()->set_row_count(1'000'000'000'000);
  if (fault == 1) requests[0].mutable_header()->set_row_count(1'000'000);
  if (fault == 2) requests.back().mutable_chunk()->mutable_columns(1)->mutable_values()->pop_back();
  if (fault == 3) requests.push_back(requests[0]);
  const auto channel = grpc::CreateChannel(address, grpc::InsecureChannelCredentials());
  return ReasonOf(Exchange(channel, requests).status());
}

}  // namespace

Figures SteadyLoad(const Load& load, size_t rows) {
  const Request request(FloatTable(rows - (rows / 10), rows / 10, 20), "smote", Shape::kWholeTable);
  const Client client(load.address);
  std::vector<double> seconds;
  const absl::Time start = absl::Now();
  Figures figures = Repeat(load, seconds, [&](Random&) { return request.Send(client); });
  figures["per_second"] = figures["right"] / absl::ToDoubleSeconds(absl::Now() - start);
  figures["failed"] = static_cast<double>(seconds.size()) - figures["right"];
  std::ranges::sort(seconds);
  figures["p50"] = seconds.at(seconds.size() / 2);
  figures["p99"] = seconds.at(seconds.size() * 99 / 100);
  return figures;
}

Figures HostileLoad(const Load& load) {
  std::vector<Request> requests;
  for (const size_t rows : {1000, 30'000, 300'000, 750'000}) {
    const Table table = FloatTable(rows - (rows / 500), rows / 500, 32);
    for (const char* steps : {"smote(sampling_strategy=0.2)", "random_under",
                              rows < 100'000   ? "smote_tomek"
                              : rows < 500'000 ? "tomek_links"
                                               : "random_over(sampling_strategy=0.1)"}) {
      requests.emplace_back(table, steps, Shape::kChangesOnly);
    }
  }
  const Requests sound = RequestsFor(requests[3].table, "smote", 3000);
  const Client client(load.address);
  std::vector<double> seconds;
  Figures figures = Repeat(load, seconds, [&](Random& random) -> std::string {
    const Request& request = requests[random.Below(requests.size())];
    const absl::Duration moment = absl::Seconds(8 * random.Uniform() * random.Uniform());
    std::string outcome;
    std::string expected;
    switch (random.Below(10)) {
      case 0:
        outcome = SendAndCancel(request, client, moment);
        expected = "CANCELLED";
        break;
      case 1:
        outcome = SendAndHangUp(request, load.address, moment);
        expected = "UNAVAILABLE";
        break;
      case 2:
        outcome = SendMalformed(sound, load.address, random);
        expected = "INVALID_ARGUMENT";
        break;
      default:
        outcome = request.Send(client);
        if (outcome == "right" && request.table.rows > 100'000) return "right and large";
    }
    if (outcome == expected || outcome == "right" || outcome == "wrong" || outcome == "BUSY")
      return outcome;
    std::cerr << "unexpected: " + outcome + "\n";
    return "unexpected";
  });
  for (const Request& request : requests) {
    const auto bytes = static_cast<double>(request.table.rows * request.table.RowBytes());
    figures["mean_table_bytes"] += bytes / static_cast<double>(requests.size());
  }
  return figures;
}

}  // namespace isoclass::test
