// The options that say which server to call, and how to be let in.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/cpp/client.h"

namespace isoclass {

struct Remote {
  // Adds the address to an error that says only that it could not be reached.
  absl::Status Explain(const absl::Status& status) const;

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
