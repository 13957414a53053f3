#include "tests/support/tables.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/job/random.h"

namespace isoclass::test {

Column Doubles(std::string name, std::vector<double> values) {
  return Numbers({.name = std::move(name)}, std::move(values));
}

Column Labels(const std::vector<std::pair<std::string, size_t>>& runs) {
  Texts labels;
  for (const auto& [label, count] : runs) labels.insert(labels.end(), count, label);
  return Column::OfStrings({.name = "label", .role = Role::kLabel}, labels);
}

std::vector<double> Range(double first, double last, double step) {
  std::vector<double> values;
  for (int i = 0; first + (i * step) <= last; ++i) values.push_back(first + (i * step));
  return values;
}

Table TwoClasses(const std::vector<double>& a, const std::vector<double>& b) {
  std::vector<double> x = a;
  x.insert(x.end(), b.begin(), b.end());
  return {{Doubles("x", x), Labels({{"a", a.size()}, {"b", b.size()}})}, x.size()};
}

Table MixedTable(const std::vector<size_t>& sizes, uint64_t seed) {
  Random random(seed);
  std::vector<double> classes;
  for (size_t c = 0; c < sizes.size(); ++c) {
    classes.insert(classes.end(), sizes[c], static_cast<double>(c));
  }
  const size_t rows = classes.size();
  for (size_t i = rows; i > 1; --i) std::swap(classes[i - 1], classes[random.Below(i)]);

  Table table{.rows = rows};
  const auto add = [&]<typename T>(Field field, double null_share, T /*type*/, const auto& cell) {
    Column column = Column::Allocate(std::move(field), rows, null_share > 0);
    for (size_t row = 0; row < rows; ++row) {
      column.mutable_values<T>()[row] = static_cast<T>(cell(std::fmod(classes[row], 4)));
      if (null_share > 0) column.mutable_null_flags()[row] = random.Uniform() < null_share ? 1 : 0;
    }
    table.columns.push_back(std::move(column));
  };
  add({"wide"}, 0, 0.0, [&](double c) { return 1000 * (random.Normal() + (1.5 * c)); });
  add({"gappy", Type::kFloat32}, 0, 0.0F,
      [&](double c) { return random.Uniform() < 0.05 ? NAN : random.Normal() - c; });
  add({"count", Type::kInt64}, 0.05, int64_t{},
      [&](double c) { return (int64_t{1} << 60) + std::llround(4096 * (random.Normal() + c)); });
  add({"small", Type::kUint8}, 0, uint8_t{}, [&](double) { return random.Below(256); });
  add({"flag", Type::kBool}, 0, uint8_t{}, [&](double) { return random.Below(2); });
  add({.name = "zone", .type = Type::kInt16, .categorical = true}, 0, int16_t{},
      [&](double) { return 1000 * random.Below(3); });
  add({"colour", Type::kString}, 0.05, int32_t{}, [&](double) { return random.Below(3); });
  table.columns.back().set_dictionary(std::make_shared<Dictionary>(Dictionary{"red", "", "grün"}));

  // Every 25th row repeats the one before, whatever their classes.
  std::vector<RowId> order = AllRows(rows);
  for (size_t row = 25; row < rows; row += 25) --order[row];
  table = table.Take(order);

  Texts labels;
  for (const double c : classes) {
    labels.emplace_back(c < 26 ? std::string(1, static_cast<char>('a' + c))
                               : "z" + std::to_string(static_cast<int>(c)));
  }
  table.columns.push_back(Column::OfStrings({.name = "label", .role = Role::kLabel}, labels));
  return table;
}

Table FloatTable(size_t a, size_t b, size_t columns, bool row_major, bool nulls) {
  Random random(2);
  Table table{.rows = a + b};
  const auto cells = std::make_shared<std::vector<double>>(table.rows * columns);
  for (size_t j = 0; j < columns; ++j) {
    double* first = &(*cells)[row_major ? j : j * table.rows];
    const size_t stride = row_major ? columns : 1;
    for (size_t row = 0; row < table.rows; ++row) {
      const bool null = nulls && random.Below(100) == 0;
      first[row * stride] = null ? NAN : random.Normal() + (row < a ? 0 : 1);
    }
    table.columns.push_back(Column::View({"x" + std::to_string(j)}, first, nullptr, cells, stride));
  }
  table.columns.push_back(Labels({{"a", a}, {"b", b}}));
  return table;
}

Table NoiseTable(size_t a, size_t b, size_t columns) {
  Random random(1);
  Table table{{Labels({{"a", a}, {"b", b}})}, a + b};
  for (size_t j = 0; j < columns; ++j) {
    std::vector<double> values(table.rows);
    for (double& value : values) value = random.Uniform();
    table.columns.push_back(Doubles("x" + std::to_string(j), std::move(values)));
  }
  return table;
}

absl::StatusOr<Output> TryJob(const Table& table, const Job& job) {
  Monitor monitor;
  return ResampleInProcess(table, job, Shape::kWholeTable, monitor);
}

Output RunJob(const Table& table, const Job& job) { return TryJob(table, job).value(); }

Output RunSteps(const Table& table, const std::string& steps) {
  return RunJob(table, {.steps = steps});
}

const Column& ColumnNamed(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, name, &Column::name);
  if (found == table.columns.end()) throw std::out_of_range(std::string(name));
  return *found;
}

double NumberAt(const Table& table, std::string_view name, size_t row) {
  return ColumnNamed(table, name).Visit([&](auto cells) {
    return static_cast<double>(cells[row]);
  });
}

Counts CountsOf(const Table& table) {
  Counts counts;
  const Column& label = ColumnNamed(table, "label");
  for (size_t row = 0; row < table.rows; ++row) ++counts[label.Text(row)];
  return counts;
}

std::vector<std::string> RowText(const Table& table, size_t row) {
  std::vector<std::string> cells;
  for (const Column& column : table.columns) {
    const bool flagged = column.null_flags() != nullptr && column.null_flags()[row] != 0;
    cells.push_back(column.IsNull(row) && !flagged ? "NaN" : column.Text(row));
  }
  return cells;
}

std::vector<std::vector<std::string>> OutputText(const Output& output) {
  std::vector<std::vector<std::string>> rows;
  for (size_t row = 0; row < output.table.rows; ++row) {
    auto& cells = rows.emplace_back(RowText(output.table, row));
    cells.emplace_back(row < output.first_added() ? "real" : "added");
    cells.push_back(std::to_string(output.lineage.parent[row]));
    cells.push_back(std::to_string(output.lineage.partner[row]));
  }
  return rows;
}

std::vector<std::string> WarningsOf(const Output& output) {
  std::vector<std::string> warnings;
  for (const Warning& warning : output.report.warnings) {
    warnings.push_back(warning.code + ":" + warning.label.value_or(""));
  }
  return warnings;
}

std::vector<RowId> RemovedRows(const Table& input, const Output& output) {
  std::vector<RowId> removed;
  std::ranges::set_difference(AllRows(input.rows), output.kept, std::back_inserter(removed));
  return removed;
}

}  // namespace isoclass::test
