package isoclass;

import java.util.Objects;

/** What to do with a table. Start from {@link #forLabel}. The group may be null. */
public record Job(
    String label, String group, String steps, long seed, Scale scale, boolean strict) {
  /** How columns are weighted in distances. The output is never scaled. */
  public enum Scale {
    /** By 1 / variance, so that units do not matter. */
    STANDARD,
    /** All by 1, as in imbalanced-learn. */
    NONE
  }

  public Job {
    Objects.requireNonNull(label, "label");
    Objects.requireNonNull(steps, "steps");
    Objects.requireNonNull(scale, "scale");
  }

  /** One {@code smote} with seed 0, for the classes in this column. */
  public static Job forLabel(String label) {
    return new Job(label, null, "smote", 0, Scale.STANDARD, false);
  }

  /** Resamples each value of this column on its own. */
  public Job withGroup(String group) {
    return new Job(label, group, steps, seed, scale, strict);
  }

  /** The pipeline, such as {@code "smote(k_neighbors=3),enn"}. */
  public Job withSteps(String steps) {
    return new Job(label, group, steps, seed, scale, strict);
  }

  /** The same table, steps and seed give the same result. It is read as unsigned. */
  public Job withSeed(long seed) {
    return new Job(label, group, steps, seed, scale, strict);
  }

  public Job withScale(Scale scale) {
    return new Job(label, group, steps, seed, scale, strict);
  }

  /** Whether every warning is an error. */
  public Job withStrict(boolean strict) {
    return new Job(label, group, steps, seed, scale, strict);
  }
}
