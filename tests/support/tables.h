// Small tables for tests, and ways to look at results.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/output.h"

namespace isoclass::test {

using Texts = std::vector<std::optional<std::string>>;
using Counts = std::map<std::string, size_t>;

template <typename T>
Column Numbers(Field field, std::vector<T> values) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return Column::View(std::move(field), owner->data(), nullptr, owner);
}

Column Doubles(std::string name, std::vector<double> values);

// A string label column: so many rows of the first label, then of the second, and so on.
Column Labels(const std::vector<std::pair<std::string, size_t>>& runs);

// first, first + step, ..., last.
std::vector<double> Range(double first, double last, double step = 1);

// One feature "x", and the labels "a" then "b".
Table TwoClasses(const std::vector<double>& a, const std::vector<double>& b);

// Overlapping classes "a", "b", ... of these sizes, shuffled, with a column of each kind, some
// nulls and some duplicate rows.
Table MixedTable(const std::vector<size_t>& sizes, uint64_t seed = 1);

// Overlapping classes "a" and "b" with numeric features "x0", "x1", ..., whose cells are a
// row-major matrix or else separate columns. With `nulls`, a few are NaN.
Table FloatTable(size_t a, size_t b, size_t columns, bool row_major = false, bool nulls = false);

// Classes "a" and "b" in columns of uniform noise, which no search can be quick on.
Table NoiseTable(size_t a, size_t b, size_t columns);

absl::StatusOr<Output> TryJob(const Table& table, const Job& job);

// Fails the test, by throwing, on an error.
Output RunJob(const Table& table, const Job& job);
Output RunSteps(const Table& table, const std::string& steps);

const Column& ColumnNamed(const Table& table, std::string_view name);
double NumberAt(const Table& table, std::string_view name, size_t row);
Counts CountsOf(const Table& table);

// Each cell as text that tells any two values apart.
std::vector<std::string> RowText(const Table& table, size_t row);
// The same for the whole result, lineage included.
std::vector<std::vector<std::string>> OutputText(const Output& output);

// "code:label" for each warning.
std::vector<std::string> WarningsOf(const Output& output);

std::vector<RowId> RemovedRows(const Table& input, const Output& output);

}  // namespace isoclass::test
