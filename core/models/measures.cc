#include "core/models/measures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/sort.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

// In the order of the enum.
constexpr std::array<std::string_view, kMeasures> kNames = {
    "precision", "recall", "f1",      "g_mean", "balanced_accuracy",
    "kappa",     "max_f1", "roc_auc", "pr_auc", "brier"};

double Share(double part, double whole) { return whole == 0 ? 0 : part / whole; }

Ranking RankOneClass(const Predictions& predictions, ClassId label, size_t column) {
  struct Row {
    double chance;
    bool positive;
  };
  std::vector<Row> rows(predictions.truth.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i] = {predictions.chances[i][column], predictions.truth[i] == label};
  }
  ParallelSort(std::span(rows), [](Row a, Row b) { return a.chance > b.chance; });
  const auto positives = static_cast<double>(std::ranges::count(predictions.truth, label));

  Ranking ranking;
  double hits = 0;
  double misses = 0;
  for (size_t end = 0; end < rows.size();) {
    const double chance = rows[end].chance;
    double new_hits = 0;
    double new_misses = 0;
    for (; end < rows.size() && rows[end].chance == chance; ++end) {
      ++(rows[end].positive ? new_hits : new_misses);
    }
    ranking.roc_auc += new_misses * (hits + (new_hits / 2));
    hits += new_hits;
    misses += new_misses;
    ranking.pr_auc += new_hits * hits / (hits + misses);
    if (const double f1 = 2 * hits / (hits + misses + positives); f1 > ranking.max_f1) {
      ranking.max_f1 = f1;
      ranking.max_f1_threshold = chance;
    }
  }
  ranking.roc_auc /= hits * misses;
  ranking.pr_auc /= hits;
  return ranking;
}

}  // namespace

std::string_view NameOf(Measure measure) { return kNames[static_cast<size_t>(measure)]; }

absl::StatusOr<Measure> ParseMeasure(std::string_view name) {
  const std::vector<std::string> names(kNames.begin(), kNames.end());
  for (size_t i = 0; i < names.size(); ++i) {
    if (LooselyEqual(names[i], name)) return static_cast<Measure>(i);
  }
  // As scikit-learn spells it.
  if (name == "average_precision") return Measure::kPrAuc;
  return Invalid("there is no metric ", Quoted(name), SuggestNearest(name, names));
}

void Confusion::Add(const Predictions& predictions, size_t row, double threshold) {
  const std::span<const double> chances = predictions.chances[row];
  size_t predicted = 0;
  if (positive_) {
    predicted = chances.front() >= threshold ? *positive_ : 1 - *positive_;
  } else {
    predicted = std::ranges::max_element(chances) - chances.begin();
  }
  ++at(predictions.truth[row], predicted);
}

Confusion::Margin Confusion::MarginOf(size_t label) const {
  Margin margin{.hits = static_cast<double>(counts_[(label * classes_) + label])};
  for (size_t other = 0; other < classes_; ++other) {
    margin.actual += static_cast<double>(counts_[(label * classes_) + other]);
    margin.predicted += static_cast<double>(counts_[(other * classes_) + label]);
  }
  return margin;
}

double Confusion::Score(Measure measure) const {
  const auto sum = [&](const auto& term) {
    double total = 0;
    for (size_t label = 0; label < classes_; ++label) total += term(MarginOf(label));
    return total;
  };
  const auto mean = [&](const auto& term) { return sum(term) / static_cast<double>(classes_); };
  const auto of_class = [&](const auto& term) {
    return positive_ ? term(MarginOf(*positive_)) : mean(term);
  };
  const auto recall = [](Margin m) { return Share(m.hits, m.actual); };
  switch (measure) {
    case Measure::kPrecision:
      return of_class([](Margin m) { return Share(m.hits, m.predicted); });
    case Measure::kRecall:
      return of_class(recall);
    case Measure::kF1:
      return of_class([](Margin m) { return Share(2 * m.hits, m.actual + m.predicted); });
    case Measure::kGMean:
      return std::exp(mean([&](Margin m) { return std::log(recall(m)); }));
    case Measure::kBalancedAccuracy:
      return mean(recall);
    default:
      break;
  }
  const double rows = sum([](Margin m) { return m.actual; });
  const double by_chance = sum([](Margin m) { return m.actual * m.predicted; });
  const double hits = sum([](Margin m) { return m.hits; });
  return Share((hits * rows) - by_chance, (rows * rows) - by_chance);
}

std::vector<ClassId> Confusion::NeverPredicted() const {
  std::vector<ClassId> labels;
  for (ClassId label = 0; label < classes_; ++label) {
    if (positive_.value_or(label) == label && MarginOf(label).predicted == 0) {
      labels.push_back(label);
    }
  }
  return labels;
}

Confusion ConfusionOf(const Predictions& predictions, double threshold) {
  Confusion confusion(predictions.classes(), predictions.positive);
  for (size_t row = 0; row < predictions.truth.size(); ++row) {
    confusion.Add(predictions, row, threshold);
  }
  return confusion;
}

double Ranking::Score(Measure measure) const {
  if (measure == Measure::kMaxF1) return max_f1;
  return measure == Measure::kRocAuc ? roc_auc : pr_auc;
}

Ranking RankingOf(const Predictions& predictions) {
  if (predictions.positive) return RankOneClass(predictions, *predictions.positive, 0);
  std::vector<Ranking> each(predictions.classes());
  ParallelEach(each.size(), [&](size_t label) {
    each[label] = RankOneClass(predictions, static_cast<ClassId>(label), label);
  });
  Ranking mean;
  const auto count = static_cast<double>(each.size());
  for (const Ranking& one : each) {
    mean.roc_auc += one.roc_auc / count;
    mean.pr_auc += one.pr_auc / count;
    mean.max_f1 += one.max_f1 / count;
  }
  return mean;
}

double BrierOf(const Predictions& predictions) {
  // A plain sum of many millions of terms would lose its last digits.
  long double sum = 0;
  for (size_t row = 0; row < predictions.truth.size(); ++row) {
    for (ClassId column = 0; column < predictions.chances.columns(); ++column) {
      const bool holds = predictions.truth[row] == predictions.positive.value_or(column);
      const double error = predictions.chances[row][column] - (holds ? 1 : 0);
      sum += error * error;
    }
  }
  return static_cast<double>(sum) / static_cast<double>(predictions.truth.size());
}

}  // namespace isoclass
