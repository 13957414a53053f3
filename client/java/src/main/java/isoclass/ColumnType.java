package isoclass;

/** How a column's cells are stored. Strings and bools are categories. */
public enum ColumnType {
  FLOAT64(Double.BYTES),
  FLOAT32(Float.BYTES),
  INT64(Long.BYTES),
  INT32(Integer.BYTES),
  BOOL(1),
  STRING(Integer.BYTES);

  /** The bytes of one cell as it travels. */
  final int width;

  ColumnType(int width) {
    this.width = width;
  }
}
