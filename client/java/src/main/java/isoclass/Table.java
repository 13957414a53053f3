package isoclass;

import java.util.List;
import java.util.NoSuchElementException;

/** Columns of one length, with distinct names. */
public record Table(List<Column> columns) {
  public Table {
    columns = List.copyOf(columns);
    for (Column column : columns) {
      Column first = columns.get(0);
      if (column.size() != first.size()) {
        throw IsoclassException.invalid(
            "table",
            "column \"%s\" has %d rows, but \"%s\" has %d",
            column.name(),
            column.size(),
            first.name(),
            first.size());
      }
    }
  }

  public static Table of(Column... columns) {
    return new Table(List.of(columns));
  }

  public int rows() {
    return columns.isEmpty() ? 0 : columns.get(0).size();
  }

  /** The column with this name, which must exist. */
  public Column column(String name) {
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new NoSuchElementException("the table has no column \"" + name + '"'));
  }
}
