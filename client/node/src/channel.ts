import * as grpc from "@grpc/grpc-js";

import { invalid } from "./error.js";

/** The contents of PEM files. */
export interface TlsOptions {
  /** The authorities to trust, instead of Node's. */
  ca?: Buffer;
  /** With `key`, the client's own certificate chain, for mutual TLS. */
  cert?: Buffer;
  key?: Buffer;
}

export interface ClientOptions {
  /** Connects by TLS. */
  tls?: boolean | TlsOptions;
  /** A bearer token for every call. Beyond loopback it needs `tls`. */
  token?: string;
  /** The wait before the first retry, which then doubles. The default is 200. */
  backoffMs?: number;
}

function isLoopback(address: string): boolean {
  return /^(localhost|127\.0\.0\.1|\[::1\]):\d+$/.test(address);
}

export function callMetadata(address: string, { tls, token }: ClientOptions): grpc.Metadata {
  const metadata = new grpc.Metadata();
  if (token === undefined) return metadata;
  if (!/^[!-~]+$/.test(token)) {
    throw invalid("token", "the token must be visible ASCII, without spaces or line ends");
  }
  if (!tls && !isLoopback(address)) {
    throw invalid("token", `a token for ${address} needs TLS, or it would travel in clear text`);
  }
  metadata.set("authorization", `Bearer ${token}`);
  return metadata;
}

export function openChannel(address: string, { tls }: ClientOptions): grpc.Client {
  const { ca, key, cert }: TlsOptions = typeof tls === "object" ? tls : {};
  const credentials = tls
    ? grpc.credentials.createSsl(ca, key, cert)
    : grpc.credentials.createInsecure();
  return new grpc.Client(address, credentials, {
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 20_000,
    "grpc.enable_retries": 0,
    // An attempt fails at once unless the channel has reconnected, so it must do that sooner.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.service_config_disable_resolution": 1,
    "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
    // A proxy would take a clear token off this machine.
    "grpc.enable_http_proxy": isLoopback(address) ? 0 : 1,
    // The default of 64 KiB makes the server wait many times within each chunk.
    "grpc-node.flow_control_window": 8 << 20,
  });
}
