// The dual problem gives each row a weight, from 0 to 1 if it is common and from -1 to 0 if it is
// rare, and the weights sum to 0. A row's slope is its sign less the weighted sum of its kernel
// values. At the optimum, no weight that can rise has a greater slope than one that can fall.
//
// Three nested loops get there, each on fewer rows and far more often than the one around it.
#include "core/models/support_vectors.h"

#include <algorithm>
#include <limits>

#include "core/table/table.h"

namespace isoclass {
namespace {

constexpr double kTolerance = 1e-3;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The most variables whose kernel matrix is held. With many columns, computing its cells again
// costs more than reading them from beyond the cache.
size_t WorkingSetSize(const GaussianKernel& kernel) { return kernel.width() < 256 ? 2048 : 6144; }

struct Variable {
  bool CanRise() const { return weight < highest; }
  bool CanFall() const { return weight > highest - 1; }
  double Sign() const { return (2 * highest) - 1; }

  RowId row;
  float highest;
  double weight = 0;
  double slope = 0;
};

struct Extremes {
  explicit Extremes(std::span<const Variable> variables) {
    for (const Variable& variable : variables) {
      if (variable.CanRise()) rising = std::max(rising, variable.slope);
      if (variable.CanFall()) falling = std::min(falling, variable.slope);
    }
  }

  double Gap() const { return rising - falling; }
  double Middle() const { return (rising + falling) / 2; }

  double rising = -kInfinity;
  double falling = kInfinity;
};

std::vector<RowId> RowsOf(std::span<const Variable> variables) {
  std::vector<RowId> rows(variables.size());
  std::ranges::transform(variables, rows.begin(), &Variable::row);
  return rows;
}

// The innermost loop moves two weights at a time. It leaves the slopes as they were.
void MovePairs(std::span<Variable> set, const float* matrix, double tolerance) {
  constexpr float kNever = -std::numeric_limits<float>::infinity();
  const size_t stride = GaussianKernel::Stride(set.size());
  Buffer<float> arrays(4 * stride);
  float* values = arrays.data();
  float* can_rise = values + stride;
  float* can_fall = can_rise + stride;
  std::fill_n(values, stride, 0);
  std::fill_n(can_rise, 2 * stride, kNever);
  const auto mark = [&](size_t i) {
    can_rise[i] = set[i].CanRise() ? 0 : kNever;
    can_fall[i] = set[i].CanFall() ? 0 : kNever;
  };
  const double middle = Extremes(set).Middle();
  for (size_t i = 0; i < set.size(); ++i) {
    values[i] = static_cast<float>(set[i].slope - middle);
    mark(i);
  }

  const Slopes slopes{stride, values, can_rise, can_fall, can_fall + stride};
  float gap = 0;
  size_t up = StepAndFindSteepest(slopes, matrix, matrix, 0, gap);
  // The limit bounds the time between two points of cancellation.
  for (size_t steps = 0; gap > tolerance && steps < 20'000; ++steps) {
    const float* kernel = matrix + (up * stride);
    const size_t down = BestPartner(slopes, values[up], kernel);
    Variable& rising = set[up];
    Variable& falling = set[down];
    const double room_above = rising.highest - rising.weight;
    const double room_below = falling.weight - (falling.highest - 1);
    const double best = (values[up] - values[down]) / std::max(1 - kernel[down], kLeastCurvature);
    const double step = std::min({best / 2, room_above, room_below});
    rising.weight = step == room_above ? rising.highest : rising.weight + step;
    falling.weight = step == room_below ? falling.highest - 1 : falling.weight - step;
    mark(up);
    mark(down);
    up = StepAndFindSteepest(slopes, kernel, matrix + (down * stride), static_cast<float>(step),
                             gap);
  }
}

// The steepest of those that can rise and of those that can fall, by turns, and then the first half
// of the `previous` set, without which successive sets undo each other's work.
std::vector<RowId> ChooseWorkingSet(std::span<const Variable> active,
                                    std::span<const RowId> previous, size_t size) {
  if (active.size() <= size) return AllRows(active.size());
  previous = previous.first(previous.size() / 2);
  RowMask taken(active.size());
  for (const RowId i : previous) taken[i] = 1;
  std::vector<std::pair<double, RowId>> rising;
  std::vector<std::pair<double, RowId>> falling;
  for (RowId i = 0; const Variable& variable : active) {
    if (variable.CanRise()) rising.emplace_back(-variable.slope, i);
    if (variable.CanFall()) falling.emplace_back(variable.slope, i);
    ++i;
  }
  for (auto* side : {&rising, &falling}) {
    if (side->size() > size) {
      std::ranges::nth_element(*side, side->begin() + static_cast<ptrdiff_t>(size));
      side->resize(size);
    }
    std::ranges::sort(*side);
  }
  std::vector<RowId> chosen;
  for (size_t rank = 0; rank < size; ++rank) {
    for (const auto* side : {&rising, &falling}) {
      if (rank >= side->size() || chosen.size() + previous.size() == size) continue;
      const RowId i = (*side)[rank].second;
      if (std::exchange(taken[i], 1) == 0) chosen.push_back(i);
    }
  }
  chosen.insert(chosen.end(), previous.begin(), previous.end());
  return chosen;
}

// Takes from the slope of each of `variables` what the weights of `centres` add to its kernel sum.
void UpdateSlopes(const GaussianKernel& kernel, std::span<const Variable> centres,
                  std::span<Variable> variables) {
  std::vector<RowId> rows;
  std::vector<float> weights;
  for (const Variable& centre : centres) {
    if (centre.weight == 0) continue;
    rows.push_back(centre.row);
    weights.push_back(static_cast<float>(centre.weight));
  }
  std::vector<double> changes(variables.size());
  kernel.Subtract(RowsOf(variables), rows, weights, changes);
  for (size_t i = 0; i < variables.size(); ++i) variables[i].slope += changes[i];
}

// The middle loop solves for the `active` variables, a working set at a time.
void Optimise(const GaussianKernel& kernel, std::span<Variable> active, double tolerance,
              float* matrix) {
  std::vector<RowId> chosen;
  for (double gap = 0; (gap = Extremes(active).Gap()) > tolerance;) {
    chosen = ChooseWorkingSet(active, chosen, WorkingSetSize(kernel));
    std::vector<Variable> set;
    for (const RowId i : chosen) set.push_back(active[i]);
    kernel.Among(RowsOf(set), matrix);
    // A part of the problem is not worth solving exactly. The margin is for rounding.
    MovePairs(set, matrix, std::max(0.8 * tolerance, set.size() < active.size() ? gap / 20 : 0));
    for (size_t i = 0; i < set.size(); ++i) {
      set[i].weight -= std::exchange(active[chosen[i]].weight, set[i].weight);
    }
    UpdateSlopes(kernel, set, active);
  }
}

}  // namespace

double SupportVectorBytes(const GaussianKernel& kernel, size_t rows) {
  const auto side =
      static_cast<double>(GaussianKernel::Stride(std::min(rows, WorkingSetSize(kernel))));
  return (1.125 * side * side * sizeof(float)) + (128 * static_cast<double>(rows));
}

// A row outside the margin has no effect on the result. So the outer loop solves for some of the
// rows, then for the support vectors among them and the rows that violate the margin most, and so
// on until none does.
std::vector<RowId> SupportVectors(const GaussianKernel& kernel, std::span<const RowId> rare,
                                  std::span<const RowId> common) {
  const size_t set_size = WorkingSetSize(kernel);
  // The active variables come first.
  std::vector<Variable> all;
  all.reserve(rare.size() + common.size());
  for (const RowId row : rare) all.push_back({.row = row, .highest = 0, .slope = -1});
  for (const RowId row : common) all.push_back({.row = row, .highest = 1, .slope = 1});
  size_t active = rare.size();
  const size_t stride = std::max<size_t>(1, common.size() / std::max(set_size / 2, active));
  for (size_t i = active; i < all.size(); i += stride) std::swap(all[active++], all[i]);

  const size_t side = GaussianKernel::Stride(std::min(all.size(), set_size));
  Buffer<float> matrix(side * side);
  for (double gap = 2; gap > kTolerance;) {
    const std::span<Variable> inside = std::span(all).first(active);
    const std::span<Variable> outside = std::span(all).subspan(active);
    const double tolerance = outside.empty() ? kTolerance : std::max(kTolerance / 2, gap / 20);
    Optimise(kernel, inside, tolerance, matrix.data());
    for (Variable& variable : outside) variable.slope = variable.Sign();
    UpdateSlopes(kernel, inside, outside);
    gap = Extremes(all).Gap();

    const auto violation = [middle = Extremes(inside).Middle()](const Variable& variable) {
      return variable.weight != 0 ? kInfinity : variable.Sign() * (variable.slope - middle);
    };
    size_t vectors = 0;
    size_t violators = 0;
    for (const Variable& variable : all) {
      vectors += variable.weight != 0 ? 1 : 0;
      violators += variable.weight == 0 && violation(variable) > 0 ? 1 : 0;
    }
    // Rows just outside the margin come along, as the next round would otherwise find them.
    const size_t more = std::max(set_size / 2, std::min(violators + (vectors / 2), 2 * vectors));
    active = std::min(all.size(), vectors + more);
    std::ranges::nth_element(all, all.begin() + static_cast<ptrdiff_t>(active) - 1, {},
                             [&](const Variable& v) { return std::pair(-violation(v), v.row); });
    std::ranges::sort(std::span(all).first(active), {}, &Variable::row);
  }
  std::erase_if(all, [](const Variable& variable) { return variable.weight == 0; });
  return RowsOf(all);
}

}  // namespace isoclass
