#include "core/models/discrete_tree.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/table/codebook.h"

namespace isoclass {
namespace {

using Level = DiscreteTree::Level;

// Equal values share a bin, so there may be fewer than asked.
absl::StatusOr<std::vector<Level>> Discretise(const Column& column, size_t rows, size_t bins) {
  ISOCLASS_ASSIGN_OR_RETURN(const Codebook codebook, Codebook::Of(column, rows));
  if (!column.field().is_numeric()) {
    if (codebook.size() <= DiscreteTree::kMaxLevels) return codebook.EncodeAll<Level>(column, rows);
    return Invalid("column ", Quoted(column.name()), " has ", codebook.size(),
                   " categories in one class; the limit of this method is ",
                   DiscreteTree::kMaxLevels);
  }
  const RowsByCode by_value(codebook.EncodeAll<int32_t>(column, rows), codebook.size());
  std::vector<Level> levels(rows);
  Level level = 0;
  size_t below = 0;
  size_t quantile = 0;
  for (size_t code = 0; code < codebook.size(); ++code) {
    const size_t previous = std::exchange(quantile, below * bins / rows);
    if (code > 0 && (quantile > previous || column.IsNull(codebook.FirstRow(code)))) ++level;
    for (const RowId row : by_value[code]) levels[row] = level;
    below += by_value[code].size();
  }
  return levels;
}

}  // namespace

absl::StatusOr<DiscreteTree> DiscreteTree::Fit(const Table& rows, size_t bins,
                                               const Monitor& monitor) {
  const size_t d = rows.columns.size();
  if (d > kMaxModelColumns) {
    return Invalid("the table has ", d, " features; the limit of this method is ",
                   kMaxModelColumns);
  }
  DiscreteTree model;
  for (const Column& column : rows.columns) {
    ISOCLASS_ASSIGN_OR_RETURN(std::vector<Level> levels, Discretise(column, rows.rows, bins));
    const size_t count = std::ranges::max(levels) + 1;
    RowsByCode by_level(levels, count);
    model.columns_.push_back({std::move(levels), count, std::move(by_level)});
  }
  Matrix information(d, d);
  ParallelEach(d, [&](size_t i) {
    for (size_t j = 0; j < i && !monitor.cancelled(); ++j) {
      information[i][j] = information[j][i] =
          MutualInformation(model.columns_[i], model.columns_[j]);
    }
  });
  ISOCLASS_RETURN_IF_ERROR(monitor.Check());
  model.tree_ = MaximumSpanningTree(information);
  for (size_t j = 0; j < d; ++j) model.Link(j);
  return model;
}

double DiscreteTree::MutualInformation(const Variable& a, const Variable& b) {
  const auto rows = static_cast<double>(a.levels.size());
  std::vector<uint32_t> together(b.level_count);
  double sum = 0;
  for (size_t level = 0; level < a.level_count; ++level) {
    for (const RowId row : a.rows[level]) ++together[b.levels[row]];
    for (const RowId row : a.rows[level]) {
      const double count = std::exchange(together[b.levels[row]], 0);
      const auto apart = static_cast<double>(a.rows[level].size() * b.rows[b.levels[row]].size());
      if (count > 0) sum += count * std::log(count * rows / apart);
    }
  }
  return sum / rows;
}

void DiscreteTree::Link(size_t column) {
  Variable& child = columns_[column];
  Variable& parent = columns_[tree_.parents[column]];
  const bool is_root = &parent == &child;
  const size_t parent_levels = is_root ? 1 : parent.level_count;
  if (!is_root) parent.children.push_back(column);
  child.given_parent.resize(parent_levels * child.level_count);
  child.likelihoods.resize(child.given_parent.size());
  for (size_t row = 0; row < child.levels.size(); ++row) {
    const size_t given = is_root ? 0 : parent.levels[row];
    const float share =
        1 / static_cast<float>(is_root ? child.levels.size() : parent.rows[given].size());
    child.given_parent[(given * child.level_count) + child.levels[row]] += share;
    child.likelihoods[(child.levels[row] * parent_levels) + given] += share;
  }
}

std::vector<Level> DiscreteTree::StateOf(RowId row) const {
  std::vector<Level> state;
  for (const Variable& variable : columns_) state.push_back(variable.levels[row]);
  return state;
}

void DiscreteTree::Sweep(std::span<Level> state, Random& random) const {
  std::array<double, kMaxLevels> weights;
  for (size_t j = 0; j < columns_.size(); ++j) {
    const Variable& variable = columns_[j];
    const size_t count = variable.level_count;
    const size_t given = tree_.parents[j] == j ? 0 : state[tree_.parents[j]];
    std::copy_n(&variable.given_parent[given * count], count, weights.begin());
    for (const size_t child : variable.children) {
      const float* likelihoods = &columns_[child].likelihoods[state[child] * count];
      // Relative to the present level, whose chance is never 0, so that no product underflows.
      const double unit = 1.0 / likelihoods[state[j]];
      for (size_t level = 0; level < count; ++level) weights[level] *= likelihoods[level] * unit;
    }
    double total = 0;
    for (size_t level = 0; level < count; ++level) weights[level] = total += weights[level];
    const double drawn = random.Uniform() * total;
    size_t level = 0;
    for (size_t i = 0; i + 1 < count; ++i) level += weights[i] <= drawn ? 1 : 0;
    if (std::isnormal(total)) state[j] = static_cast<Level>(level);
  }
}

RowId DiscreteTree::RowWith(size_t column, Level level, Random& random) const {
  const std::span<const RowId> rows = columns_[column].rows[level];
  return rows[random.Below(rows.size())];
}

}  // namespace isoclass
