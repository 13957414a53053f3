// The options that say which server to call, and how to be let in.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/cpp/client.h"
#include "core/base/status.h"

namespace isoclass {

struct Remote {
  CallOptions Options(Monitor& monitor) const {
    return {.shape = Shape::kChangesOnly, .monitor = &monitor, .token = token};
  }

  // Adds the address to an error that says only that it could not be reached.
  template <typename T>
  absl::StatusOr<T> Explain(absl::StatusOr<T> reply) const {
    if (!absl::IsUnavailable(reply.status())) return reply;
    return WithPlace(reply.status(), "cannot reach the server at " + address);
  }

  std::string address;
  Client client;
  std::string token;
};

struct Connection {
  // Reads the files. Empty without a server, when the job runs in this process.
  absl::StatusOr<std::optional<Remote>> Open() const;

  std::optional<std::string> server;
  bool tls = false;
  std::filesystem::path tls_ca;
  std::filesystem::path tls_cert;
  std::filesystem::path tls_key;
  // A token is never an argument, which other users of the machine could see.
  std::filesystem::path token_file;
};

}  // namespace isoclass
