// What a job did.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/job/warning.h"

namespace isoclass {

// Rows in each class, in the order of Report::classes.
using ClassCounts = std::vector<size_t>;

struct StepReport {
  std::string method;
  ClassCounts before;
  ClassCounts after;
  // Summed over groups. The last step's rows are made later, as they are read.
  double seconds = 0;
};

struct Report {
  // A table of many groups can raise the same warning thousands of times.
  static constexpr size_t kMaxWarningsPerCode = 50;

  const ClassCounts& before() const { return steps.front().before; }
  const ClassCounts& after() const { return steps.back().after; }

  // Lists `warning`, or past kMaxWarningsPerCode only counts it.
  void Add(Warning warning);

  // Labels as text, in label order.
  std::vector<std::string> classes;
  // Combinations appear as their parts.
  std::vector<StepReport> steps;
  std::vector<Warning> warnings;
  size_t unlisted_warnings = 0;
  double seconds = 0;
};

size_t Total(std::span<const size_t> counts);

// Each class's share of the rows; all 0 if there are none.
std::vector<double> Priors(std::span<const size_t> counts);

}  // namespace isoclass
