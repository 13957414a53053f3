package isoclass;

import io.grpc.ConnectivityState;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import isoclass.v1.IsoclassServiceGrpc;
import isoclass.v1.Service.ListMethodsRequest;
import isoclass.v1.Service.Method;
import isoclass.v1.Service.ResampleResponse;
import java.time.Duration;
import java.util.List;

/**
 * The client of an isoclass server, which rebalances class-imbalanced tables.
 *
 * <p>It is thread-safe. Keep one for many calls: they share its connection. A call blocks, is
 * restarted while the server is unavailable or busy, and fails with an {@link IsoclassException}.
 * Interrupting its thread cancels it, as does the current {@link io.grpc.Context}.
 */
public final class Client implements AutoCloseable {
  private final ManagedChannel channel;
  private final Retry retry;

  Client(ManagedChannel channel, Retry retry) {
    this.channel = channel;
    this.retry = retry;
  }

  /** The address is HOST:PORT, or any other gRPC target. */
  public static ClientBuilder builder(String address) {
    return new ClientBuilder(address);
  }

  /** A client on the same connection, each of whose calls has this long, retries included. */
  public Client withTimeout(Duration timeout) {
    return new Client(channel, new Retry(retry.backoff(), timeout));
  }

  /** Returns the whole result, or no part of it. The table must not change during the call. */
  public Result resample(Table table, Job job) {
    var upload = new Upload(table, job);
    return retry.run(deadline -> resampleOnce(upload, deadline));
  }

  /** Describes every method that the server has. */
  public List<Method> listMethods() {
    var request = ListMethodsRequest.getDefaultInstance();
    return retry.run(deadline -> stub(deadline).listMethods(request)).getMethodsList();
  }

  /** Ends the connection and any calls on it. */
  @Override
  public void close() {
    channel.shutdownNow();
  }

  private IsoclassServiceGrpc.IsoclassServiceBlockingV2Stub stub(Deadline deadline) {
    // An attempt fails at once unless the channel has reconnected, which it may put off for
    // minutes.
    if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      channel.resetConnectBackoff();
    }
    return IsoclassServiceGrpc.newBlockingV2Stub(channel).withDeadline(deadline);
  }

  private Result resampleOnce(Upload upload, Deadline deadline)
      throws StatusException, InterruptedException {
    var call = stub(deadline).resample();
    try {
      // A write fails once the call has ended, and the read then says why.
      var messages = upload.messages();
      boolean open = true;
      while (open && messages.hasNext()) {
        open = call.write(messages.next());
      }
      call.halfClose();
      var reply = new Reply(upload);
      for (ResampleResponse response; (response = call.read()) != null; ) {
        reply.add(response);
      }
      return reply.finish();
    } finally {
      call.cancel("the client has stopped reading", null);
    }
  }
}
