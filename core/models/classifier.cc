#include "core/models/classifier.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/models/booster.h"
#include "core/models/logistic.h"
#include "core/neighbors/reference_search.h"

namespace isoclass {
namespace {

constexpr size_t kVoters = 5;
constexpr size_t kBoostingRounds = 100;

Table ViewOf(const Design& design) {
  Table table{.rows = design.rows()};
  for (size_t j = 0; j < design.columns(); ++j) {
    table.columns.push_back(Column::View({.type = Type::kFloat32}, design.column(j)));
  }
  return table;
}

// Each class's weighted votes, for each query.
absl::StatusOr<Matrix> Vote(const Training& training, const Design& queries, Monitor& monitor) {
  const Dataset voters{.features = ViewOf(training.design)};
  ISOCLASS_ASSIGN_OR_RETURN(const Metric metric, Metric::Fit(voters, Scale::kNone));
  const ReferenceSearch search({metric, voters.features}, {}, queries.rows(), monitor);
  ISOCLASS_ASSIGN_OR_RETURN(const Matches nearest,
                            search.Nearest(metric.Load(ViewOf(queries), AllRows(queries.rows())),
                                           std::min(kVoters, voters.rows())));
  Matrix votes(queries.rows(), training.weights.size());
  for (size_t row = 0; row < queries.rows(); ++row) {
    for (const Match& match : nearest[row]) {
      const ClassId label = training.labels[match.row];
      votes[row][label] += training.weights[label];
    }
  }
  return votes;
}

absl::StatusOr<std::vector<double>> ChancesOf(Model model, const Examples& examples,
                                              const Design& queries, const Monitor& monitor) {
  if (const std::optional<double> chance = examples.OnlyChance()) {
    return std::vector<double>(queries.rows(), *chance);
  }
  if (model == Model::kLogistic) return LogisticChances(FitLogistic(examples), queries);
  ISOCLASS_ASSIGN_OR_RETURN(const Booster booster,
                            Booster::Fit(examples, "objective=binary", kBoostingRounds, monitor));
  return booster.Predict(queries, monitor);
}

Matrix AsColumn(std::span<const double> values) {
  Matrix column(values.size(), 1);
  std::ranges::copy(values, column.values().begin());
  return column;
}

void MakeShares(Matrix& scores) {
  for (size_t row = 0; row < scores.rows(); ++row) {
    const double sum = std::accumulate(scores[row].begin(), scores[row].end(), 0.0);
    for (double& score : scores[row]) score = sum > 0 ? score / sum : 0;
  }
}

}  // namespace

absl::StatusOr<Model> ParseModel(std::string_view name) {
  // In the order of the enum.
  const std::array<std::string, 3> names = {"logistic", "knn", "trees"};
  for (size_t i = 0; i < names.size(); ++i) {
    if (LooselyEqual(names[i], name)) return static_cast<Model>(i);
  }
  return Invalid("there is no model ", Quoted(name), "; choose logistic, knn or trees");
}

absl::StatusOr<Matrix> FitAndPredict(Model model, Training training, const Design& queries,
                                     Monitor& monitor) {
  if (training.labels.empty()) return Invalid("it leaves no rows to train on");
  if (model == Model::kKnn && !training.design.AllAlike()) {
    ISOCLASS_ASSIGN_OR_RETURN(Matrix votes, Vote(training, queries, monitor));
    MakeShares(votes);
    return training.positive ? AsColumn(votes.Transposed()[*training.positive]) : votes;
  }

  const std::vector<ClassId>& labels = training.labels;
  Examples examples{std::move(training.design), std::vector<float>(labels.size()),
                    std::vector<float>(labels.size())};
  std::ranges::transform(labels, examples.weights.begin(), [&](ClassId label) {
    return static_cast<float>(training.weights[label]);
  });
  Matrix chances(queries.rows(), training.positive ? 1 : training.weights.size());
  for (ClassId column = 0; column < chances.columns(); ++column) {
    const ClassId wanted = training.positive.value_or(column);
    std::ranges::transform(labels, examples.targets.begin(),
                           [&](ClassId label) { return label == wanted ? 1.0F : 0.0F; });
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<double> of_class,
                              ChancesOf(model, examples, queries, monitor));
    for (size_t row = 0; row < queries.rows(); ++row) chances[row][column] = of_class[row];
  }
  if (!training.positive) MakeShares(chances);
  return chances;
}

double ModelBytes(Model model, size_t rows, size_t columns) {
  const auto height = static_cast<double>(rows);
  const auto width = static_cast<double>(columns + 1);
  const double design = 1.125 * height * width * sizeof(float);
  switch (model) {
    case Model::kLogistic:
      // Thinned copies, and the Hessians of the tasks that run at once.
      return (2 * design) + (32 * height) + (128 * width * width) + (8192 * width);
    case Model::kKnn:
      return (6 * design) + (384 * height) + (4 << 20);
    case Model::kTrees:
      break;
  }
  // LightGBM's sample of doubles and its bins, and a histogram for each leaf and column.
  return (6 * design) + (96 * height) + (320 * 1024 * width) + (4 << 20);
}

}  // namespace isoclass
