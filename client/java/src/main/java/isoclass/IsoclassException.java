package isoclass;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.BadRequest;
import com.google.rpc.ErrorInfo;
import com.google.rpc.RetryInfo;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.protobuf.StatusProto;
import java.time.Duration;
import java.util.Optional;

/** Why a call failed, or why its input was refused. */
public final class IsoclassException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Status.Code code;
  private String reason = "";
  private String field = "";
  private Duration retryDelay;

  IsoclassException(Status status) {
    super(status.getDescription(), status.getCause());
    code = status.getCode();
  }

  IsoclassException(StatusException failure) {
    this(failure.getStatus());
    try {
      var details = StatusProto.fromStatusAndTrailers(failure.getStatus(), failure.getTrailers());
      for (Any detail : details.getDetailsList()) {
        read(detail);
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException unreadable) {
      addSuppressed(unreadable);
    }
  }

  static IsoclassException invalid(String field, String format, Object... arguments) {
    var failure =
        new IsoclassException(Status.INVALID_ARGUMENT.withDescription(format.formatted(arguments)));
    failure.reason = "INVALID_ARGUMENT";
    failure.field = field;
    return failure;
  }

  /** Refuses a reply that has this problem, unless the condition holds. */
  static void checkReply(boolean condition, String problem) {
    if (!condition) {
      var status = Status.INTERNAL.withDescription("the server's reply is malformed: " + problem);
      var failure = new IsoclassException(status);
      failure.reason = "MALFORMED_REPLY";
      throw failure;
    }
  }

  public Status.Code code() {
    return code;
  }

  /** A stable word such as {@code STRICT_WARNING}. It is empty if the transport failed. */
  public String reason() {
    return reason;
  }

  /** The part of the request at fault, or empty. */
  public String field() {
    return field;
  }

  /** The least wait that a busy server asked for. */
  Optional<Duration> retryDelay() {
    return Optional.ofNullable(retryDelay);
  }

  private void read(Any detail) throws InvalidProtocolBufferException {
    if (detail.is(ErrorInfo.class)) {
      reason = detail.unpack(ErrorInfo.class).getReason();
    } else if (detail.is(BadRequest.class)) {
      var violations = detail.unpack(BadRequest.class).getFieldViolationsList();
      field = violations.isEmpty() ? "" : violations.get(0).getField();
    } else if (detail.is(RetryInfo.class)) {
      var delay = detail.unpack(RetryInfo.class).getRetryDelay();
      retryDelay = Duration.ofSeconds(delay.getSeconds(), delay.getNanos());
    }
  }
}
