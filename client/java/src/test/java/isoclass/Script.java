package isoclass;

import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import isoclass.v1.Service.KeptRows;
import isoclass.v1.Service.OutputRows;
import isoclass.v1.Service.ResampleResponse;
import isoclass.v1.Service.Sizes;
import isoclass.v1.Table.ColumnChunk;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A reply for a test to change. As made, it drops row 1 of TABLE and adds a row from row 2. */
final class Script implements MockServer.Answer {
  static final Table TABLE =
      Table.of(
          Column.of("n", new int[] {10, 20, 30}).withNulls(BitSet.valueOf(new byte[] {0b100})),
          Column.of("flag", new boolean[] {true, false, true}),
          Column.of("label", "a", "a", "b"));

  final List<ResampleResponse.Builder> parts = new ArrayList<>();
  final Sizes.Builder sizes = next().getSizesBuilder().setKeptRows(2).setAddedRows(1);
  final KeptRows.Builder kept = next().getKeptBuilder().setRowCount(3).setBitmap(oneByte(0b101));
  final OutputRows.Builder rows = next().getRowsBuilder().setSynthetic(true);
  private final Throwable ending;

  /** The ending is null for OK. */
  Script(Throwable ending) {
    this.ending = ending;
    var chunk = rows.setParents(int32(2)).setPartners(int32(0)).getChunkBuilder().setRowCount(1);
    chunk.addColumnsBuilder().setValues(int32(0)).setValidity(oneByte(0));
    chunk.addColumnsBuilder().setValues(oneByte(1));
    chunk.addColumnsBuilder().setValues(int32(1));
    next().getReportBuilder().addClasses("a").addClasses("b");
  }

  static ByteString oneByte(int value) {
    return ByteString.copyFrom(new byte[] {(byte) value});
  }

  static ByteString int32(int value) {
    return ByteString.copyFrom(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(value).flip());
  }

  ColumnChunk.Builder column(int index) {
    return rows.getChunkBuilder().getColumnsBuilder(index);
  }

  @Override
  public void accept(Integer attempt, StreamObserver<ResampleResponse> out) {
    parts.forEach(part -> out.onNext(part.build()));
    if (ending == null) {
      out.onCompleted();
    } else {
      out.onError(ending);
    }
  }

  private ResampleResponse.Builder next() {
    parts.add(ResampleResponse.newBuilder());
    return parts.get(parts.size() - 1);
  }
}
