// Everything that an operator can set. docs/operations.md explains each.
#pragma once

#include <cstddef>
#include <string>

#include "absl/time/time.h"
#include "proto/codec/upload_decoder.h"

namespace isoclass {

struct AccessOptions {
  // Paths of PEM files. With the first two, the server speaks TLS; with the third too, it requires
  // a client certificate that this authority signed.
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string token_file;
  // How often all four are read again.
  absl::Duration reload_interval = absl::Seconds(10);
  // Allows listening beyond loopback without knowing who calls.
  bool insecure = false;
};

struct CallLimits {
  UploadLimits upload;
  size_t classes = kMaxClasses;
  size_t output_rows = 1'000'000'000;
  absl::Duration call_time = absl::Hours(1);
  // How long a call may wait for memory.
  absl::Duration queue_time = absl::Seconds(30);
  // How long the server waits for a client to send or to take one message.
  absl::Duration stall_time = absl::Seconds(60);
};

struct ServerOptions {
  // HOST:PORT. Port 0 takes a free one.
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  // If given, a port without TLS that serves only health, as Kubernetes's probes need.
  std::string health_listen;
  // For each of these, 0 means what suits the machine or container.
  size_t threads = 0;
  size_t memory_limit = 0;
  size_t max_calls = 0;
  CallLimits limits;
  AccessOptions access;
  // Clients then reconnect, and so find new servers. Their running calls go on.
  absl::Duration connection_age = absl::Minutes(5);
  // Within the 30 seconds that Kubernetes allows by default.
  absl::Duration shutdown_grace = absl::Seconds(25);
};

}  // namespace isoclass
