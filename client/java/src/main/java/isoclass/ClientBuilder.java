package isoclass;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.Objects;

/** The options of a {@link Client}. */
public final class ClientBuilder {
  private final String address;
  private ChannelCredentials credentials = InsecureChannelCredentials.create();
  private String token;
  private Duration backoff = Duration.ofMillis(200);

  ClientBuilder(String address) {
    this.address = address;
  }

  /** Connects by TLS, trusting the JVM's authorities. */
  public ClientBuilder tls() {
    return tls(TlsChannelCredentials.newBuilder());
  }

  /** Connects by TLS, with other authorities or a client certificate. */
  public ClientBuilder tls(TlsChannelCredentials.Builder settings) {
    credentials = settings.build();
    return this;
  }

  /** Sends a bearer token with every call. Beyond loopback it needs TLS. */
  public ClientBuilder token(String token) {
    this.token = Objects.requireNonNull(token, "token");
    return this;
  }

  /** The wait before the first retry, which then doubles. The default is 200 ms. */
  public ClientBuilder backoff(Duration first) {
    backoff = Objects.requireNonNull(first, "backoff");
    return this;
  }

  /** The client connects on its first call. */
  public Client build() {
    var channel =
        Grpc.newChannelBuilder(address, credentials)
            .keepAliveTime(30, SECONDS)
            .keepAliveTimeout(20, SECONDS)
            .disableRetry()
            .defaultLoadBalancingPolicy("round_robin")
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers()));
    if (isLoopback()) {
      // A proxy would take a clear token off this machine.
      channel.proxyDetector(target -> null);
    }
    return new Client(channel.build(), new Retry(backoff, null));
  }

  Metadata headers() {
    var headers = new Metadata();
    if (token == null) {
      return headers;
    }
    if (!token.matches("[!-~]+")) {
      throw IsoclassException.invalid(
          "token", "the token must be visible ASCII, without spaces or line ends");
    }
    if (!(credentials instanceof TlsChannelCredentials) && !isLoopback()) {
      throw IsoclassException.invalid(
          "token", "a token for %s needs TLS, or it would travel in clear text", address);
    }
    headers.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    return headers;
  }

  private boolean isLoopback() {
    return address.matches("(localhost|127\\.0\\.0\\.1|\\[::1\\]):\\d+");
  }
}
