#include "client/cli/commands/connection.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "absl/strings/ascii.h"
#include "core/base/status.h"

namespace isoclass {
namespace {

// Empty for an empty path.
absl::StatusOr<std::string> TextOf(const std::filesystem::path& path) {
  std::string text;
  if (path.empty()) return text;
  std::ifstream file(path);
  std::getline(file, text, '\0');
  if (!file.is_open() || file.bad()) return absl::ErrnoToStatus(errno, path.string());
  if (text.empty()) return Invalid(path.string(), ": the file is empty");
  return text;
}

}  // namespace

absl::StatusOr<std::optional<Remote>> Connection::Open() const {
  if (!server) return std::nullopt;
  grpc::SslCredentialsOptions pem;
  ISOCLASS_ASSIGN_OR_RETURN(pem.pem_root_certs, TextOf(tls_ca));
  ISOCLASS_ASSIGN_OR_RETURN(pem.pem_cert_chain, TextOf(tls_cert));
  ISOCLASS_ASSIGN_OR_RETURN(pem.pem_private_key, TextOf(tls_key));
  ISOCLASS_ASSIGN_OR_RETURN(std::string token, TextOf(token_file));
  if (const char* given = std::getenv("ISOCLASS_TOKEN"); given != nullptr && token.empty()) {
    token = given;
  }
  absl::StripAsciiWhitespace(&token);
  const bool secure = tls || !tls_ca.empty() || !tls_cert.empty();
  return Remote{*server, Client(*server, secure ? grpc::SslCredentials(pem) : nullptr), token};
}

}  // namespace isoclass
