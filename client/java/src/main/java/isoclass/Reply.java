package isoclass;

import static isoclass.IsoclassException.checkReply;

import com.google.protobuf.ByteString;
import isoclass.v1.Service.KeptRows;
import isoclass.v1.Service.OutputRows;
import isoclass.v1.Service.ResampleResponse;
import isoclass.v1.Service.Sizes;
import isoclass.v1.Table.Chunk;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Checks the messages of a changes-only answer, and joins them with the input. */
final class Reply {
  private final Upload input;
  private Sizes sizes;
  // The input rows that stay, among the first `covered`.
  private final BitSet kept = new BitSet();
  private int covered;
  // Null until every kept row is known.
  private List<Cells> columns;
  private Lineage lineage;
  private int written;
  private Report report;

  Reply(Upload input) {
    this.input = input;
  }

  void add(ResampleResponse response) {
    switch (response.getPartCase()) {
      case SIZES -> addSizes(response.getSizes());
      case KEPT -> addKept(response.getKept());
      case ROWS -> addRows(response.getRows());
      case REPORT -> report = Report.from(response.getReport());
      default -> {}
    }
  }

  Result finish() {
    checkReply(columns != null && report != null && unwritten() == 0, "it ends early");
    var restored =
        IntStream.range(0, columns.size())
            .mapToObj(j -> input.columns.get(j).restore(columns.get(j)));
    return new Result(new Table(restored.toList()), lineage, report);
  }

  private int unwritten() {
    return lineage.parent().length - written;
  }

  /** Counts are unsigned on the wire, so the largest ones read as negative. */
  private static boolean within(int count, int limit) {
    return count >= 0 && count <= limit;
  }

  private void addSizes(Sizes announced) {
    checkReply(sizes == null, "two sizes");
    sizes = announced;
    checkReply(
        within(sizes.getKeptRows(), input.rows)
            && within(sizes.getAddedRows(), Integer.MAX_VALUE - sizes.getKeptRows()),
        "too many rows");
    if (sizes.getKeptRows() == input.rows) {
      beginOutput(IntStream.range(0, input.rows).toArray());
    }
  }

  private void addKept(KeptRows rows) {
    int count = rows.getRowCount();
    checkReply(
        sizes != null
            && columns == null
            && within(count, input.rows - covered)
            && rows.getBitmap().size() == Cells.bitmapBytes(count),
        "kept rows that do not match the input");
    var bits = BitSet.valueOf(rows.getBitmap().asReadOnlyByteBuffer()).get(0, count);
    bits.stream().forEach(i -> kept.set(covered + i));
    covered += count;
    if (covered == input.rows) {
      beginOutput(kept.stream().toArray());
    }
  }

  private void beginOutput(int[] keptRows) {
    checkReply(keptRows.length == sizes.getKeptRows(), "kept rows that differ in number");
    written = keptRows.length;
    int size = written + sizes.getAddedRows();
    columns = input.columns.stream().map(column -> column.cells().gather(keptRows, size)).toList();
    lineage = new Lineage(new boolean[size], Arrays.copyOf(keptRows, size), new int[size]);
    Arrays.fill(lineage.synthetic(), written, size, true);
    Arrays.fill(lineage.partner(), 0, written, Lineage.NO_PARTNER);
  }

  private void addRows(OutputRows rows) {
    Chunk chunk = rows.getChunk();
    int count = chunk.getRowCount();
    checkReply(
        columns != null && rows.getSynthetic() && within(count, unwritten()),
        "rows that were not announced");
    checkReply(chunk.getColumnsCount() == columns.size(), "the wrong number of columns");
    for (int j = 0; j < columns.size(); j++) {
      columns.get(j).write(written, count, chunk.getColumns(j));
    }
    writeIndices(lineage.parent(), count, rows.getParents(), 0);
    writeIndices(lineage.partner(), count, rows.getPartners(), Lineage.NO_PARTNER);
    written += count;
  }

  private void writeIndices(int[] out, int count, ByteString encoded, int least) {
    checkReply(encoded.size() == (long) count * Integer.BYTES, "lineage of the wrong length");
    var indices = encoded.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    indices.get(out, written, count);
    for (int row = written; row < written + count; row++) {
      checkReply(out[row] >= least && out[row] < input.rows, "lineage outside the input");
    }
  }
}
