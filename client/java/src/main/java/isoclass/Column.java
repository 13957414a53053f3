package isoclass;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.Objects;

/** A named array of cells. The array is shared, never copied. */
public final class Column {
  private final String name;
  private final ColumnType type;
  private final boolean categorical;
  final Object values;
  final BitSet nulls;

  Column(String name, ColumnType type, Object values, BitSet nulls, boolean categorical) {
    this.name = Objects.requireNonNull(name, "name");
    this.type = type;
    this.values = Objects.requireNonNull(values, "values");
    this.nulls = nulls;
    this.categorical = categorical;
  }

  private Column(String name, ColumnType type, Object values) {
    this(name, type, values, new BitSet(), false);
  }

  /** NaN is a null. */
  public static Column of(String name, double[] values) {
    return new Column(name, ColumnType.FLOAT64, values);
  }

  /** NaN is a null. */
  public static Column of(String name, float[] values) {
    return new Column(name, ColumnType.FLOAT32, values);
  }

  public static Column of(String name, long[] values) {
    return new Column(name, ColumnType.INT64, values);
  }

  public static Column of(String name, int[] values) {
    return new Column(name, ColumnType.INT32, values);
  }

  public static Column of(String name, boolean[] values) {
    return new Column(name, ColumnType.BOOL, values);
  }

  /** A cell may be null. */
  public static Column of(String name, String... values) {
    return new Column(name, ColumnType.STRING, values);
  }

  /** This column with no value in the given rows. */
  public Column withNulls(BitSet rows) {
    if (rows.length() > size()) {
      throw IsoclassException.invalid(
          "table", "column \"%s\" has no row %d to be null", name, rows.length() - 1);
    }
    return new Column(name, type, values, (BitSet) rows.clone(), categorical);
  }

  /** This feature of numbers as one that holds categories. */
  public Column asCategorical() {
    return new Column(name, type, values, nulls, true);
  }

  public String name() {
    return name;
  }

  public ColumnType type() {
    return type;
  }

  /** Whether {@link #asCategorical} made this column. */
  public boolean categorical() {
    return categorical;
  }

  public int size() {
    return Array.getLength(values);
  }

  /** Whether the row was marked as null, or is a null string. A NaN shows in its value only. */
  public boolean isNull(int row) {
    return nulls.get(row) || values instanceof String[] texts && texts[row] == null;
  }

  public double[] doubles() {
    return valuesAs(double[].class);
  }

  public float[] floats() {
    return valuesAs(float[].class);
  }

  public long[] longs() {
    return valuesAs(long[].class);
  }

  public int[] ints() {
    return valuesAs(int[].class);
  }

  public boolean[] booleans() {
    return valuesAs(boolean[].class);
  }

  public String[] strings() {
    return valuesAs(String[].class);
  }

  private <T> T valuesAs(Class<T> array) {
    if (!array.isInstance(values)) {
      throw new IllegalStateException(
          "column \"%s\" is %s, not %s".formatted(name, type, array.getSimpleName()));
    }
    return array.cast(values);
  }
}
