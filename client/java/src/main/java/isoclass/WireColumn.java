package isoclass;

import static isoclass.IsoclassException.checkReply;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;

/** A user's column beside the form in which it travels. Only strings are copied to make one. */
record WireColumn(Column source, Cells cells, List<String> dictionary) {
  static WireColumn of(Column column) {
    if (column.type() != ColumnType.STRING) {
      return new WireColumn(
          column, new Cells(column.type(), column.values, column.nulls), List.of());
    }
    String[] texts = column.strings();
    var codes = new int[texts.length];
    var nulls = new BitSet();
    var known = new LinkedHashMap<String, Integer>();
    var utf8 = UTF_8.newEncoder();
    for (int row = 0; row < texts.length; row++) {
      if (column.isNull(row)) {
        nulls.set(row);
        continue;
      }
      Integer code = known.get(texts[row]);
      if (code == null) {
        if (!utf8.canEncode(texts[row])) {
          throw IsoclassException.invalid(
              "table", "row %d of column \"%s\" is not valid Unicode", row, column.name());
        }
        code = known.size();
        known.put(texts[row], code);
      }
      codes[row] = code;
    }
    return new WireColumn(
        column, new Cells(column.type(), codes, nulls), List.copyOf(known.keySet()));
  }

  /** A column like the user's, with these cells. */
  Column restore(Cells out) {
    Object values = source.type() == ColumnType.STRING ? strings(out) : out.values();
    return new Column(source.name(), source.type(), values, out.nulls(), source.categorical());
  }

  private String[] strings(Cells out) {
    int[] codes = (int[]) out.values();
    var texts = new String[codes.length];
    for (int row = 0; row < codes.length; row++) {
      if (!out.nulls().get(row)) {
        int code = codes[row];
        checkReply(code >= 0 && code < dictionary.size(), "a string outside its dictionary");
        texts[row] = dictionary.get(code);
      }
    }
    return texts;
  }
}
