package isoclass;

import static isoclass.Script.TABLE;
import static isoclass.Script.int32;
import static isoclass.Script.oneByte;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.protobuf.Any;
import com.google.rpc.RetryInfo;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.protobuf.StatusProto;
import isoclass.v1.Service.ResampleRequest;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(60)
final class ClientTest {
  private static final Job JOB = Job.forLabel("label");

  private static IsoclassException assertFails(Code code, Executable call) {
    var failure = assertThrows(IsoclassException.class, call);
    assertEquals(code, failure.code(), failure::toString);
    return failure;
  }

  private static void assertInvalid(String words, Executable call) {
    String message = assertFails(Code.INVALID_ARGUMENT, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  private static StatusException busy(int seconds) {
    var retry = RetryInfo.newBuilder();
    retry.getRetryDelayBuilder().setSeconds(seconds);
    var status = com.google.rpc.Status.newBuilder().setCode(Code.RESOURCE_EXHAUSTED.value());
    return StatusProto.toStatusException(status.addDetails(Any.pack(retry.build())).build());
  }

  @Test
  void restartsAndJoinsTheReplyWithTheInput() throws IOException {
    var scripts = List.of(new Script(Status.UNAVAILABLE.asException()), new Script(null));
    try (var server =
        new MockServer((attempt, out) -> scripts.get(attempt - 1).accept(attempt, out))) {
      Result result = server.client.resample(TABLE, JOB);
      assertEquals(server.uploads.get(0), server.uploads.get(1));
      Column n = result.table().column("n");
      assertArrayEquals(new int[] {10, 30, 0}, n.ints());
      assertArrayEquals(new int[] {1, 2}, IntStream.range(0, 3).filter(n::isNull).toArray());
      assertArrayEquals(new boolean[] {true, true, true}, result.table().column("flag").booleans());
      assertArrayEquals(new String[] {"a", "b", "b"}, result.table().column("label").strings());
      assertArrayEquals(new boolean[] {false, false, true}, result.lineage().synthetic());
      assertArrayEquals(new int[] {0, 2, 2}, result.lineage().parent());
      assertArrayEquals(new int[] {-1, -1, 0}, result.lineage().partner());
      assertEquals(List.of("a", "b"), result.report().classes());
    }
  }

  @Test
  void cutsRowsAndDictionariesByBytes() {
    String[] texts =
        IntStream.range(0, 200_000).mapToObj(row -> "€€€" + row).toArray(String[]::new);
    var table = Table.of(Column.of("text", texts), Column.of("label", new long[texts.length]));
    var sentTexts = new ArrayList<String>();
    int sentRows = 0;
    var messages = new Upload(table, JOB).messages();
    assertTrue(messages.next().hasHeader());
    while (messages.hasNext()) {
      ResampleRequest message = messages.next();
      assertTrue(message.getSerializedSize() < (1 << 20) + 100);
      sentTexts.addAll(message.getChunk().getColumns(0).getNewStringsList());
      sentRows += message.getChunk().getRowCount();
    }
    assertEquals(texts.length, sentRows);
    assertArrayEquals(texts, sentTexts.toArray());
  }

  @Test
  void refusesBadInputByName() {
    Column label = Column.of("label", "a");
    assertInvalid("\"x\" has 2 rows", () -> Table.of(label, Column.of("x", new int[2])));
    assertInvalid("has no row 1", () -> label.withNulls(BitSet.valueOf(new byte[] {0b10})));
    assertInvalid("no column \"class\"", () -> new Upload(TABLE, Job.forLabel("class")));
    assertInvalid("no column \"fold\"", () -> new Upload(TABLE, JOB.withGroup("fold")));
    assertInvalid("already the label", () -> new Upload(TABLE, JOB.withGroup("label")));
    assertInvalid("row 0 of column \"x\"", () -> WireColumn.of(Column.of("x", "\ud800")));
    assertThrows(IllegalStateException.class, label::doubles);
  }

  static Stream<Named<Consumer<Script>>> spoilers() {
    return Stream.of(
        named("no report", script -> script.parts.remove(3)),
        named("no sizes", script -> script.parts.remove(0)),
        named("no kept rows", script -> script.parts.remove(1)),
        named("missing rows", script -> script.parts.remove(2)),
        named("extra rows", script -> script.parts.add(script.parts.get(2))),
        named("two sizes", script -> script.parts.add(script.parts.get(0))),
        named("too many rows", script -> script.sizes.setAddedRows(1 << 31)),
        named("a wrong kept count", script -> script.kept.setBitmap(oneByte(1))),
        named("no parent", script -> script.rows.setParents(int32(-1))),
        named("a far partner", script -> script.rows.setPartners(int32(3))),
        named("short lineage", script -> script.rows.clearParents()),
        named("a missing column", script -> script.rows.getChunkBuilder().removeColumns(0)),
        named("short values", script -> script.column(0).clearValues()),
        named("long nulls", script -> script.column(0).setValidity(int32(0))),
        named("a bool of 2", script -> script.column(1).setValues(oneByte(2))),
        named("an unknown string", script -> script.column(2).setValues(int32(2))));
  }

  @ParameterizedTest
  @MethodSource("spoilers")
  void refusesMalformedReplies(Consumer<Script> spoiler) throws IOException {
    var script = new Script(null);
    spoiler.accept(script);
    try (var server = new MockServer(script)) {
      var failure = assertFails(Code.INTERNAL, () -> server.client.resample(TABLE, JOB));
      assertEquals("MALFORMED_REPLY", failure.reason());
    }
  }

  static Stream<Arguments> endings() {
    return Stream.of(
        arguments(Status.UNAVAILABLE.asException(), 5),
        arguments(busy(0), 5),
        arguments(busy(3600), 1),
        arguments(Status.RESOURCE_EXHAUSTED.asException(), 1),
        arguments(Status.INTERNAL.asException(), 1));
  }

  @ParameterizedTest
  @MethodSource("endings")
  void retriesOnlyWhenUnavailableOrBusyAndInTime(StatusException ending, int attempts)
      throws IOException {
    try (var server = new MockServer(new Script(ending))) {
      Client client = server.client.withTimeout(Duration.ofMinutes(1));
      assertFails(ending.getStatus().getCode(), () -> client.resample(TABLE, JOB));
      assertEquals(attempts, server.uploads.size());
    }
  }

  @Test
  void aTimeoutEndsASilentCall() throws IOException {
    try (var server = new MockServer((attempt, out) -> {})) {
      Client client = server.client.withTimeout(Duration.ofMillis(50));
      assertFails(Code.DEADLINE_EXCEEDED, () -> client.resample(TABLE, JOB));
    }
  }

  @Test
  void anInterruptEndsACall() throws IOException {
    Thread caller = Thread.currentThread();
    try (var server = new MockServer((attempt, out) -> caller.interrupt())) {
      assertFails(Code.CANCELLED, () -> server.client.resample(TABLE, JOB));
      assertTrue(Thread.interrupted());
    }
  }

  @Test
  void aCancelledContextEndsAWait() {
    var context = Context.current().withCancellation();
    Retry.Call<Void> call =
        deadline -> {
          context.close();
          throw busy(3600);
        };
    assertFails(Code.CANCELLED, () -> context.run(() -> new Retry(Duration.ZERO, null).run(call)));
  }

  @Test
  void sendsATokenByTlsToATrustedServerOnly(@TempDir File folder) throws Exception {
    String command =
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
            + " -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    assertEquals(0, new ProcessBuilder(command.split(" ")).directory(folder).start().waitFor());
    var certificate = new File(folder, "cert.pem");
    var identity = TlsServerCredentials.create(certificate, new File(folder, "key.pem"));
    var trust = TlsChannelCredentials.newBuilder().trustManager(certificate);
    try (var server = new MockServer(new Script(null), identity);
        var wary = server.clientBuilder().tls().token("secret").build();
        var trusting = server.clientBuilder().tls(trust).token("secret").build()) {
      assertFails(Code.UNAVAILABLE, () -> wary.resample(TABLE, JOB));
      assertEquals(List.of(), server.tokens);
      trusting.resample(TABLE, JOB);
      assertEquals(List.of("Bearer secret"), server.tokens);
    }
  }

  @Test
  void allowsAClearTokenOnLoopbackOnly() {
    var headers = Client.builder("localhost:1").token("secret").headers();
    assertEquals("Bearer secret", headers.get(MockServer.AUTHORIZATION));
    assertInvalid("needs TLS", Client.builder("localhost.invalid:1").token("secret")::headers);
    assertInvalid("visible ASCII", Client.builder("localhost:1").token("secret\n")::headers);
  }

  @Test
  void listsMethods() throws IOException {
    try (var server = new MockServer(new Script(null))) {
      assertEquals("smote", server.client.listMethods().get(0).getName());
    }
  }
}
