#include "core/tune/scoring.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/base/parallel.h"
#include "core/tune/thresholds.h"

namespace isoclass {
namespace {

double Mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Precision and recall alone are highest at a useless extreme, and the rest need no threshold.
Measure ThresholdTarget(Measure measure) {
  return UsesThreshold(measure) && measure != Measure::kPrecision && measure != Measure::kRecall
             ? measure
             : Measure::kF1;
}

Thresholds ThresholdsOf(const Problem& problem, const Validation& validation,
                        std::span<const Trial> trials) {
  const std::vector<ClassId>& labels = problem.input.data.labels;
  std::vector<HeldOutRow> rows;
  for (size_t s = 0; s < trials.size(); ++s) {
    const std::vector<RowId>& test = validation.splits[s].test;
    for (size_t i = 0; i < test.size(); ++i) {
      rows.push_back({trials[s].chances[i][0], validation.fold_of[test[i]],
                      labels[test[i]] == problem.positive});
    }
  }
  const double repeats = static_cast<double>(rows.size()) / static_cast<double>(labels.size());
  return {std::move(rows), validation.folds, std::max(1.0, repeats)};
}

// `thresholds` has one for the rows of each fold.
void Judge(const Problem& problem, const Validation& validation, std::span<const Trial> trials,
           std::span<const double> thresholds, Entry& entry) {
  std::vector<double> precisions(trials.size());
  std::vector<double> recalls(trials.size());
  entry.scores.resize(trials.size());
  ParallelEach(trials.size(), [&](size_t s) {
    const std::vector<RowId>& test = validation.splits[s].test;
    const std::vector<ClassId> truth = Pick(problem.input.data.labels, test);
    const Predictions predictions{truth, trials[s].chances, problem.positive};
    Confusion confusion(predictions.classes(), problem.positive);
    for (size_t i = 0; i < test.size(); ++i) {
      confusion.Add(predictions, i, thresholds[validation.fold_of[test[i]]]);
    }
    precisions[s] = confusion.Score(Measure::kPrecision);
    recalls[s] = confusion.Score(Measure::kRecall);
    if (UsesThreshold(problem.measure)) {
      entry.scores[s] = confusion.Score(problem.measure);
    } else if (problem.measure == Measure::kBrier) {
      entry.scores[s] = BrierOf(predictions);
    } else {
      entry.scores[s] = RankingOf(predictions).Score(problem.measure);
    }
  });
  entry.score = Mean(entry.scores);
  entry.spread = StandardDeviation(entry.scores);
  entry.precision = Mean(precisions);
  entry.recall = Mean(recalls);
}

}  // namespace

std::vector<Entry> EntriesOf(const Problem& problem, const Validation& validation,
                             const Candidate& candidate, std::span<const Trial> trials) {
  std::set<std::string> codes;
  for (const Trial& trial : trials) {
    codes.insert(trial.warning_codes.begin(), trial.warning_codes.end());
  }
  Entry entry{.steps = candidate.steps,
              .class_weights = candidate.class_weights,
              .warning_codes = {codes.begin(), codes.end()}};
  std::vector<double> by_fold(validation.folds, kDefaultThreshold);
  if (!problem.positive) {
    Judge(problem, validation, trials, by_fold, entry);
    return {std::move(entry)};
  }

  const Thresholds thresholds = ThresholdsOf(problem, validation, trials);
  entry.curve = thresholds.Curve();
  std::vector<Entry> entries;
  const bool is_searched = !candidate.is_baseline() && problem.job.pipelines.empty();
  if (UsesThreshold(problem.measure) && !is_searched) {
    entry.threshold = kDefaultThreshold;
    Judge(problem, validation, trials, by_fold, entry);
    entries.push_back(entry);
  }
  const Measure target = ThresholdTarget(problem.measure);
  for (size_t fold = 0; fold < by_fold.size(); ++fold)
    by_fold[fold] = thresholds.Best(target, fold);
  entry.tuned_threshold = true;
  entry.threshold = thresholds.Best(target);
  Judge(problem, validation, trials, by_fold, entry);
  entries.push_back(std::move(entry));
  return entries;
}

double StandardDeviation(std::span<const double> values) {
  const double mean = Mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

}  // namespace isoclass
