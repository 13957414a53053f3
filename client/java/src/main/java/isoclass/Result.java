package isoclass;

/**
 * A whole resampled table: the rows that stay, in input order, then the added rows. It shares no
 * array with the input.
 */
public record Result(Table table, Lineage lineage, Report report) {}
