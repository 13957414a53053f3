package isoclass;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.StatusException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Restarts a whole call while the server is unavailable or busy, since gRPC's own retry replays
 * only small uploads. If a wait would outlast the deadline, the last failure is thrown.
 *
 * @param timeout for all attempts together, or null
 */
record Retry(Duration backoff, Duration timeout) {
  private static final int MAX_ATTEMPTS = 5;

  interface Call<T> {
    /** The deadline may be null. */
    T attempt(Deadline deadline) throws StatusException, InterruptedException;
  }

  <T> T run(Call<T> call) {
    Deadline deadline = deadline();
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          return call.attempt(deadline);
        } catch (StatusException cause) {
          var failure = new IsoclassException(cause);
          long wait = waitNanos(attempt, failure);
          boolean late = deadline != null && deadline.timeRemaining(NANOSECONDS) <= wait;
          if (attempt == MAX_ATTEMPTS || late || !isTransient(failure)) {
            throw failure;
          }
          pause(wait);
        }
      }
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
      throw new IsoclassException(
          Status.CANCELLED.withDescription("the thread was interrupted").withCause(interruption));
    }
  }

  private Deadline deadline() {
    Deadline inherited = Context.current().getDeadline();
    if (timeout == null) {
      return inherited;
    }
    Deadline own = Deadline.after(NANOSECONDS.convert(timeout), NANOSECONDS);
    return inherited == null ? own : own.minimum(inherited);
  }

  private static boolean isTransient(IsoclassException failure) {
    return failure.code() == Status.Code.UNAVAILABLE
        || failure.code() == Status.Code.RESOURCE_EXHAUSTED && failure.retryDelay().isPresent();
  }

  private long waitNanos(int attempt, IsoclassException failure) {
    long own = NANOSECONDS.convert(backoff.multipliedBy(1L << (attempt - 1)));
    long asked = NANOSECONDS.convert(failure.retryDelay().orElse(Duration.ZERO));
    return (long) (Math.max(own, asked) * ThreadLocalRandom.current().nextDouble(1, 1.5));
  }

  /** Sleeps, unless the current gRPC context is cancelled first. */
  private static void pause(long nanos) throws InterruptedException {
    var cancelled = new CountDownLatch(1);
    try (var context = Context.current().withCancellation()) {
      context.addListener(ignored -> cancelled.countDown(), Runnable::run);
      if (cancelled.await(nanos, NANOSECONDS)) {
        throw new IsoclassException(Contexts.statusFromCancelled(context));
      }
    }
  }
}
