package isoclass;

import static isoclass.IsoclassException.checkReply;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import isoclass.v1.Table.ColumnChunk;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** A column's cells as they travel: an array of primitives, with int indices for strings. */
record Cells(ColumnType type, Object values, BitSet nulls) {
  static int bitmapBytes(int rows) {
    return (int) ((rows + 7L) / 8);
  }

  ColumnChunk read(int first, int count) {
    var bytes = ByteBuffer.allocate(count * type.width).order(LITTLE_ENDIAN);
    switch (type) {
      case FLOAT64 -> bytes.asDoubleBuffer().put((double[]) values, first, count);
      case FLOAT32 -> bytes.asFloatBuffer().put((float[]) values, first, count);
      case INT64 -> bytes.asLongBuffer().put((long[]) values, first, count);
      case INT32, STRING -> bytes.asIntBuffer().put((int[]) values, first, count);
      case BOOL -> {
        for (int i = 0; i < count; i++) {
          bytes.put(i, (byte) (((boolean[]) values)[first + i] ? 1 : 0));
        }
      }
    }
    var chunk = ColumnChunk.newBuilder().setValues(UnsafeByteOperations.unsafeWrap(bytes.array()));
    BitSet flags = nulls.get(first, first + count);
    if (!flags.isEmpty()) {
      flags.flip(0, count);
      var validity = ByteBuffer.allocate(bitmapBytes(count)).put(flags.toByteArray());
      chunk.setValidity(ByteString.copyFrom(validity.array()));
    }
    return chunk.build();
  }

  /** New cells for {@code size} rows that start with the given ascending rows of these. */
  Cells gather(int[] rows, int size) {
    Object out = Array.newInstance(values.getClass().componentType(), size);
    if (rows.length == Array.getLength(values)) {
      System.arraycopy(values, 0, out, 0, rows.length);
      return new Cells(type, out, (BitSet) nulls.clone());
    }
    var outNulls = new BitSet();
    for (int i = 0; i < rows.length; i++) {
      switch (type) {
        case FLOAT64 -> ((double[]) out)[i] = ((double[]) values)[rows[i]];
        case FLOAT32 -> ((float[]) out)[i] = ((float[]) values)[rows[i]];
        case INT64 -> ((long[]) out)[i] = ((long[]) values)[rows[i]];
        case INT32, STRING -> ((int[]) out)[i] = ((int[]) values)[rows[i]];
        case BOOL -> ((boolean[]) out)[i] = ((boolean[]) values)[rows[i]];
      }
      if (nulls.get(rows[i])) {
        outNulls.set(i);
      }
    }
    return new Cells(type, out, outNulls);
  }

  /** Fills some rows from a reply. */
  void write(int first, int count, ColumnChunk chunk) {
    checkReply(chunk.getValues().size() == (long) count * type.width, "values of the wrong length");
    var bytes = chunk.getValues().asReadOnlyByteBuffer().slice().order(LITTLE_ENDIAN);
    switch (type) {
      case FLOAT64 -> bytes.asDoubleBuffer().get((double[]) values, first, count);
      case FLOAT32 -> bytes.asFloatBuffer().get((float[]) values, first, count);
      case INT64 -> bytes.asLongBuffer().get((long[]) values, first, count);
      case INT32, STRING -> bytes.asIntBuffer().get((int[]) values, first, count);
      case BOOL -> {
        for (int i = 0; i < count; i++) {
          checkReply(bytes.get(i) == 0 || bytes.get(i) == 1, "a bool other than 0 or 1");
          ((boolean[]) values)[first + i] = bytes.get(i) == 1;
        }
      }
    }
    if (!chunk.getValidity().isEmpty()) {
      checkReply(chunk.getValidity().size() == bitmapBytes(count), "nulls of the wrong length");
      var valid = BitSet.valueOf(chunk.getValidity().asReadOnlyByteBuffer());
      for (int i = valid.nextClearBit(0); i < count; i = valid.nextClearBit(i + 1)) {
        nulls.set(first + i);
      }
    }
  }
}
