package isoclass;

/**
 * Where each row of a result came from. Input rows are numbered from 0.
 *
 * @param synthetic true for every added row, copies included
 * @param parent the input row that each row is or came from
 * @param partner the input row that each row moved towards, or {@link #NO_PARTNER}
 */
public record Lineage(boolean[] synthetic, int[] parent, int[] partner) {
  public static final int NO_PARTNER = -1;
}
