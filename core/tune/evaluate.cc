#include "core/tune/evaluate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/guarded.h"
#include "core/job/memory_meter.h"
#include "core/pipeline/labelled_table.h"

namespace isoclass {
namespace {

absl::StatusOr<Matrix> ChancesFor(const LabelledTable& input, std::optional<ClassId> positive) {
  std::span<const Column> columns = input.data.features.columns;
  const bool only_positive = positive && columns.size() == 1;
  if (columns.size() != input.classes.size() && !only_positive) {
    return Invalid("the labels have ", input.classes.size(), " classes, so they need ",
                   positive ? "1 or " : "", input.classes.size(), " columns of probabilities, not ",
                   columns.size());
  }
  if (positive && columns.size() == 2) columns = columns.subspan(*positive, 1);
  return ChancesIn(columns, input.data.rows());
}

absl::StatusOr<Evaluation> Run(const Table& table, const EvaluateJob& job, const Limits& limits) {
  if (std::isnan(job.threshold)) return Invalid("the threshold must be a number");
  // For each probability, a copy, and a place in the sort.
  const double bytes = 24 * static_cast<double>(table.rows * table.columns.size());
  ISOCLASS_RETURN_IF_ERROR(MemoryMeter(limits.reserve).Claim(bytes, "the sorted probabilities"));
  ISOCLASS_ASSIGN_OR_RETURN(const LabelledTable input,
                            LabelledTable::Of(table, std::min(limits.classes, kMaxScoredClasses)));
  ISOCLASS_ASSIGN_OR_RETURN(const std::optional<ClassId> positive, input.Positive(job.positive));
  ISOCLASS_ASSIGN_OR_RETURN(const Matrix chances, ChancesFor(input, positive));
  const Predictions predictions{input.data.labels, chances, positive};
  const Confusion confusion = ConfusionOf(predictions, job.threshold);
  const Ranking ranking = RankingOf(predictions);

  const std::vector<std::string>& names = input.classes.names();
  Evaluation evaluation{.classes = names,
                        .confusion = confusion.counts(),
                        .max_f1_threshold = ranking.max_f1_threshold,
                        .warnings = input.warnings};
  if (positive) evaluation.positive = names[*positive];
  const auto [least, most] = std::ranges::minmax(chances.values());
  for (size_t i = 0; i < kMeasures; ++i) {
    const auto measure = static_cast<Measure>(i);
    std::optional<double> score;
    if (UsesThreshold(measure)) {
      score = confusion.Score(measure);
    } else if (measure != Measure::kBrier) {
      score = ranking.Score(measure);
    } else if (least >= 0 && most <= 1) {
      score = BrierOf(predictions);
    }
    if (score) evaluation.scores.emplace_back(NameOf(measure), *score);
  }
  for (const ClassId label : confusion.NeverPredicted()) {
    evaluation.warnings.push_back(
        {.code = std::string(warning_code::kNeverPredicted),
         .message = absl::StrCat("no row is predicted to be of class ", Quoted(names[label]),
                                 ", so its precision counts as 0"),
         .label = names[label]});
  }
  return evaluation;
}

}  // namespace

absl::StatusOr<Matrix> ChancesIn(std::span<const Column> columns, size_t rows) {
  Matrix chances(rows, columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    const Column& column = columns[j];
    if (column.type() == Type::kString) {
      return Invalid("column ", Quoted(column.name()), " holds text, not probabilities");
    }
    column.Visit([&](auto cells) {
      ParallelBlocks(chances.rows(), 65'536, [&](size_t begin, size_t end) {
        for (size_t row = begin; row < end; ++row) {
          chances[row][j] = cells.is_null(row) ? std::numeric_limits<double>::quiet_NaN()
                                               : static_cast<double>(cells[row]);
        }
      });
    });
  }
  const std::span<const double> values = chances.values();
  const size_t at =
      std::ranges::find_if(values, [](double v) { return !std::isfinite(v); }) - values.begin();
  if (at == values.size()) return chances;
  return Invalid("row ", at / columns.size(), " of column ",
                 Quoted(columns[at % columns.size()].name()), " is null or infinite");
}

absl::StatusOr<Evaluation> Evaluate(const Table& table, const EvaluateJob& job, Monitor& monitor,
                                    const Limits& limits) {
  return Guarded(monitor, [&] { return Run(table, job, limits); });
}

}  // namespace isoclass
