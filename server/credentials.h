// How the server's port is secured.
#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "grpcpp/security/server_credentials.h"
#include "server/options.h"

namespace isoclass {

// Fails if the files are unusable, or if strangers beyond loopback could call without `insecure`.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(
    std::string_view address, const AccessOptions& access);

}  // namespace isoclass
