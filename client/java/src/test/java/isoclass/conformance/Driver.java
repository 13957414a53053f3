package isoclass.conformance;

import com.google.gson.Gson;
import io.grpc.TlsChannelCredentials;
import isoclass.Client;
import isoclass.Column;
import isoclass.IsoclassException;
import isoclass.Job;
import isoclass.Report;
import isoclass.Result;
import isoclass.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/**
 * Runs one request for the conformance test and the benchmark. tests/conformance/exchange.py
 * describes the arguments and files.
 */
public final class Driver {
  private static final Gson JSON = new Gson();

  record Field(String name, String type, boolean nullable, boolean categorical) {}

  record Request(
      String label,
      String group,
      String steps,
      long seed,
      boolean unscaled,
      boolean strict,
      List<Field> columns) {}

  private Driver() {}

  private static Column readValues(String name, String type, Path path) throws IOException {
    if (type.equals("string")) {
      return Column.of(name, JSON.fromJson(Files.readString(path), String[].class));
    }
    var bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
    int size = bytes.limit();
    Column column =
        switch (type) {
          case "float64" -> Column.of(name, new double[size / 8]);
          case "float32" -> Column.of(name, new float[size / 4]);
          case "int64" -> Column.of(name, new long[size / 8]);
          case "int32" -> Column.of(name, new int[size / 4]);
          default -> Column.of(name, new boolean[size]);
        };
    switch (column.type()) {
      case FLOAT64 -> bytes.asDoubleBuffer().get(column.doubles());
      case FLOAT32 -> bytes.asFloatBuffer().get(column.floats());
      case INT64 -> bytes.asLongBuffer().get(column.longs());
      case INT32 -> bytes.asIntBuffer().get(column.ints());
      default -> readFlags(path).stream().forEach(row -> column.booleans()[row] = true);
    }
    return column;
  }

  private static BitSet readFlags(Path path) throws IOException {
    byte[] bytes = Files.readAllBytes(path);
    var flags = new BitSet();
    for (int row = 0; row < bytes.length; row++) {
      flags.set(row, bytes[row] == 1);
    }
    return flags;
  }

  private static Table readTable(Path folder, Request request) throws IOException {
    var columns = new ArrayList<Column>();
    for (Field field : request.columns()) {
      Column column = readValues(field.name(), field.type(), folder.resolve(field.name()));
      if (field.nullable()) {
        column = column.withNulls(readFlags(folder.resolve(field.name() + ".nulls")));
      }
      columns.add(field.categorical() ? column.asCategorical() : column);
    }
    return new Table(columns);
  }

  private static void writeFlags(Path path, int rows, IntPredicate flag) throws IOException {
    var bytes = new byte[rows];
    for (int row = 0; row < rows; row++) {
      bytes[row] = (byte) (flag.test(row) ? 1 : 0);
    }
    Files.write(path, bytes);
  }

  private static void writeColumn(Path folder, Column column) throws IOException {
    Path path = folder.resolve(column.name());
    var bytes = ByteBuffer.allocate(8 * column.size()).order(ByteOrder.LITTLE_ENDIAN);
    int length =
        switch (column.type()) {
          case FLOAT64 -> 8 * bytes.asDoubleBuffer().put(column.doubles()).position();
          case FLOAT32 -> 4 * bytes.asFloatBuffer().put(column.floats()).position();
          case INT64 -> 8 * bytes.asLongBuffer().put(column.longs()).position();
          case INT32 -> 4 * bytes.asIntBuffer().put(column.ints()).position();
          case BOOL, STRING -> 0;
        };
    switch (column.type()) {
      case BOOL -> writeFlags(path, column.size(), row -> column.booleans()[row]);
      case STRING -> {
        var texts = Arrays.stream(column.strings()).map(text -> Objects.toString(text, ""));
        writeJson(path, texts.toList());
      }
      default -> Files.write(path, Arrays.copyOf(bytes.array(), length));
    }
    writeFlags(folder.resolve(column.name() + ".nulls"), column.size(), column::isNull);
  }

  private static void writeJson(Path path, Object value) throws IOException {
    Files.writeString(path, JSON.toJson(value));
  }

  private static void writeResult(Path folder, Result result) throws IOException {
    for (Column column : result.table().columns()) {
      writeColumn(folder, column);
    }
    writeColumn(folder, Column.of("_synthetic", result.lineage().synthetic()));
    writeColumn(folder, Column.of("_parent", result.lineage().parent()));
    writeColumn(folder, Column.of("_partner", result.lineage().partner()));
    Report report = result.report();
    writeJson(
        folder.resolve("report.json"),
        Map.of(
            "classes", report.classes(),
            "counts", report.steps().get(report.steps().size() - 1).countsAfter(),
            "warnings", report.warnings().stream().map(Report.Warning::code).toList()));
  }

  private static Client connect(String address, Path in) throws IOException {
    var builder = Client.builder(address);
    if (Files.exists(in.resolve("token"))) {
      builder.token(Files.readString(in.resolve("token")));
      builder.tls(
          TlsChannelCredentials.newBuilder()
              .trustManager(in.resolve("ca.pem").toFile())
              .keyManager(in.resolve("cert.pem").toFile(), in.resolve("key.pem").toFile()));
    }
    return builder.build();
  }

  public static void main(String[] arguments) throws IOException {
    Path in = Path.of(arguments[1]);
    Path out = Path.of(arguments[2]);
    var request = JSON.fromJson(Files.readString(in.resolve("request.json")), Request.class);
    Table table = readTable(in, request);
    Job job =
        Job.forLabel(request.label())
            .withGroup(request.group())
            .withSteps(request.steps())
            .withSeed(request.seed())
            .withScale(request.unscaled() ? Job.Scale.NONE : Job.Scale.STANDARD)
            .withStrict(request.strict());
    try (var client = connect(arguments[0], in)) {
      for (int left = Integer.parseInt(arguments[3]); left > 0; left--) {
        long start = System.nanoTime();
        Result result = client.resample(table, job);
        System.out.println((System.nanoTime() - start) / 1e9);
        if (left == 1) {
          writeResult(out, result);
        }
      }
    } catch (IsoclassException failure) {
      writeJson(
          out.resolve("error.json"),
          Map.of(
              "code", failure.code().value(),
              "reason", failure.reason(),
              "field", failure.field(),
              "message", failure.getMessage()));
    }
  }
}
