package isoclass;

import isoclass.v1.ReportOuterClass;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a job did. Every list of counts or priors is in the order of {@code classes}.
 *
 * @param unlistedWarnings how many more there were, beyond 50 of each code
 */
public record Report(
    List<String> classes,
    List<Step> steps,
    List<Warning> warnings,
    int unlistedWarnings,
    List<Double> priorsBefore,
    List<Double> priorsAfter,
    double seconds) {

  /** What one step did. A combination appears as its parts. */
  public record Step(
      String method, List<Integer> countsBefore, List<Integer> countsAfter, double seconds) {
    static Step from(ReportOuterClass.StepReport step) {
      return new Step(
          step.getMethod(),
          step.getCountsBeforeList(),
          step.getCountsAfterList(),
          step.getSeconds());
    }
  }

  /** An adjustment that the job made, with a stable code and the index of its step. */
  public record Warning(
      String code,
      String message,
      Optional<String> label,
      Optional<String> group,
      OptionalInt step) {
    static Warning from(ReportOuterClass.Warning warning) {
      return new Warning(
          warning.getCode(),
          warning.getMessage(),
          warning.hasLabel() ? Optional.of(warning.getLabel()) : Optional.empty(),
          warning.hasGroup() ? Optional.of(warning.getGroup()) : Optional.empty(),
          warning.hasStep() ? OptionalInt.of(warning.getStep()) : OptionalInt.empty());
    }
  }

  static Report from(ReportOuterClass.Report report) {
    return new Report(
        List.copyOf(report.getClassesList()),
        report.getStepsList().stream().map(Step::from).toList(),
        report.getWarningsList().stream().map(Warning::from).toList(),
        report.getUnlistedWarnings(),
        report.getPriorsBeforeList(),
        report.getPriorsAfterList(),
        report.getSeconds());
  }
}
