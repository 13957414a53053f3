package isoclass;

import com.google.protobuf.ByteString;
import isoclass.v1.JobOuterClass;
import isoclass.v1.Service.Header;
import isoclass.v1.Service.ResampleRequest;
import isoclass.v1.Table.Chunk;
import isoclass.v1.Table.Role;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** A checked request, which can be sent any number of times. */
final class Upload {
  private static final int CHUNK_BYTES = 1 << 20;
  // A dictionary string's tag and length.
  private static final int STRING_FRAMING_BYTES = 4;

  final List<WireColumn> columns;
  final int rows;
  private final List<ResampleRequest> opening = new ArrayList<>();

  Upload(Table table, Job job) {
    requireColumn(table, "label", job.label());
    if (job.label().equals(job.group())) {
      throw IsoclassException.invalid("group", "column \"%s\" is already the label", job.group());
    }
    if (job.group() != null) {
      requireColumn(table, "group", job.group());
    }
    columns = table.columns().stream().map(WireColumn::of).toList();
    rows = table.rows();
    opening.add(ResampleRequest.newBuilder().setHeader(header(table, job)).build());
    dictionaryChunks().forEach(chunk -> opening.add(request(chunk)));
  }

  /** The header, the dictionaries, then the rows, which are encoded as they are taken. */
  Iterator<ResampleRequest> messages() {
    int rowBytes = columns.stream().mapToInt(column -> column.cells().type().width).sum();
    int step = Math.max(1, CHUNK_BYTES / rowBytes);
    return new Iterator<>() {
      private final Iterator<ResampleRequest> prepared = opening.iterator();
      private int sent;

      @Override
      public boolean hasNext() {
        return prepared.hasNext() || sent < rows;
      }

      @Override
      public ResampleRequest next() {
        if (prepared.hasNext() || sent == rows) {
          return prepared.next();
        }
        Chunk.Builder chunk = chunk(sent, Math.min(step, rows - sent));
        sent += chunk.getRowCount();
        return request(chunk);
      }
    };
  }

  private static void requireColumn(Table table, String field, String name) {
    try {
      table.column(name);
    } catch (NoSuchElementException missing) {
      throw IsoclassException.invalid(field, "%s for the %s", missing.getMessage(), field);
    }
  }

  private static Header header(Table table, Job job) {
    var header = Header.newBuilder().setRowCount(table.rows()).setChangesOnly(true);
    header
        .getJobBuilder()
        .setStepsText(job.steps())
        .setSeed(job.seed())
        .setScale(JobOuterClass.Scale.valueOf("SCALE_" + job.scale()))
        .setStrict(job.strict());
    for (Column column : table.columns()) {
      header
          .addColumnsBuilder()
          .setName(column.name())
          .setType(isoclass.v1.Table.ColumnType.valueOf("COLUMN_TYPE_" + column.type()))
          .setRole(role(column.name(), job))
          .setCategorical(column.categorical());
    }
    return header.build();
  }

  private static Role role(String column, Job job) {
    if (column.equals(job.label())) {
      return Role.ROLE_LABEL;
    }
    return column.equals(job.group()) ? Role.ROLE_GROUP : Role.ROLE_FEATURE;
  }

  private static ResampleRequest request(Chunk.Builder chunk) {
    return ResampleRequest.newBuilder().setChunk(chunk).build();
  }

  private Chunk.Builder chunk(int first, int count) {
    var chunk = Chunk.newBuilder().setRowCount(count);
    columns.forEach(column -> chunk.addColumns(column.cells().read(first, count)));
    return chunk;
  }

  private List<Chunk.Builder> dictionaryChunks() {
    var chunks = new ArrayList<Chunk.Builder>();
    int room = 0;
    for (int j = 0; j < columns.size(); j++) {
      for (String text : columns.get(j).dictionary()) {
        ByteString encoded = ByteString.copyFromUtf8(text);
        int size = encoded.size() + STRING_FRAMING_BYTES;
        if (size > room) {
          chunks.add(chunk(0, 0));
          room = CHUNK_BYTES;
        }
        chunks.get(chunks.size() - 1).getColumnsBuilder(j).addNewStringsBytes(encoded);
        room -= size;
      }
    }
    return chunks;
  }
}
