#include "server/credentials.h"

#include <unistd.h>

#include <algorithm>

#include "core/base/status.h"
#include "grpcpp/security/tls_certificate_provider.h"
#include "grpcpp/security/tls_credentials_options.h"
#include "openssl/ssl.h"
#include "proto/codec/address.h"

namespace isoclass {
namespace {

// gRPC would start with bad files, and fail every handshake.
absl::Status CheckFiles(const AccessOptions& access) {
  for (const std::string& path : {access.tls_cert, access.tls_key, access.tls_client_ca}) {
    if (!path.empty() && ::access(path.c_str(), R_OK) != 0) return absl::ErrnoToStatus(errno, path);
  }
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> trial(SSL_CTX_new(TLS_server_method()),
                                                                SSL_CTX_free);
  if (SSL_CTX_use_certificate_chain_file(trial.get(), access.tls_cert.c_str()) != 1) {
    return Invalid(access.tls_cert, " is not a certificate chain in PEM");
  }
  if (SSL_CTX_use_PrivateKey_file(trial.get(), access.tls_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(trial.get()) != 1) {
    return Invalid(access.tls_key, " is not the private key of ", access.tls_cert, " in PEM");
  }
  if (!access.tls_client_ca.empty() &&
      SSL_CTX_load_verify_file(trial.get(), access.tls_client_ca.c_str()) != 1) {
    return Invalid(access.tls_client_ca, " holds no certificate in PEM");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(
    std::string_view address, const AccessOptions& access) {
  const bool tls = !access.tls_cert.empty();
  const bool mutual = !access.tls_client_ca.empty();
  if (tls == access.tls_key.empty() || (mutual && !tls)) {
    return Invalid("TLS needs both --tls-cert and --tls-key");
  }
  const bool knows_callers = tls && (mutual || !access.token_file.empty());
  if (!knows_callers && !access.insecure && !IsLoopback(address)) {
    return Invalid("anyone who can reach ", address, " could call the server or read its traffic. ",
                   "Give --tls-cert and --tls-key with --tls-client-ca or --token-file, ",
                   "or accept that with --insecure");
  }
  if (!tls) return grpc::InsecureServerCredentials();

  ISOCLASS_RETURN_IF_ERROR(CheckFiles(access));
  const int64_t seconds = std::max<int64_t>(1, absl::ToInt64Seconds(access.reload_interval));
  grpc::experimental::TlsServerCredentialsOptions options(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          access.tls_key, access.tls_cert, access.tls_client_ca, static_cast<unsigned>(seconds)));
  options.watch_identity_key_cert_pairs();
  if (mutual) {
    options.watch_root_certs();
    options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(options);
}

}  // namespace isoclass
