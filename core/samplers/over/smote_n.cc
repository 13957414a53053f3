#include <algorithm>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/vote.h"
#include "core/table/codebook.h"

namespace isoclass {
namespace {

// Every column's values, numbers too, as categories.
struct Categories {
  std::vector<int32_t> codes;
  // For each code, the share of each class among the rows that have it.
  std::vector<double> shares;
};

absl::StatusOr<std::vector<Categories>> CategoriesOf(StepContext& step) {
  const Dataset& data = step.data();
  const size_t classes = step.classes().size();
  // Only the values of the classes that grow need shares.
  const Table growing = data.features.Take(step.RowsOf(step.targets()));
  std::vector<Codebook> codebooks(growing.columns.size());
  ParallelEach(codebooks.size(), [&](size_t j) {
    // A dictionary may hold a string twice, so all rows count. The step's metric has checked it.
    const Table& seen = growing.columns[j].type() == Type::kString ? data.features : growing;
    codebooks[j] = Codebook::Of(seen.columns[j], seen.rows).value();
  });
  size_t values = growing.rows * codebooks.size();
  for (const Codebook& codebook : codebooks) values += codebook.size();
  ISOCLASS_RETURN_IF_ERROR(step.ClaimMemory(
      2 * static_cast<double>(values * classes) * sizeof(double), "its class shares"));

  std::vector<Categories> columns(codebooks.size());
  ParallelEach(columns.size(), [&](size_t j) {
    const Codebook& codebook = codebooks[j];
    Categories& column = columns[j];
    column.codes = codebook.EncodeAll<int32_t>(data.features.columns[j], data.rows());
    column.shares.resize(codebook.size() * classes);
    for (size_t row = 0; row < data.rows(); ++row) {
      const int32_t code = column.codes[row];
      if (code >= 0) ++column.shares[(code * classes) + data.labels[row]];
    }
    for (size_t code = 0; code < codebook.size(); ++code) {
      const std::span<double> counts = std::span(column.shares).subspan(code * classes, classes);
      const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
      for (double& count : counts) count /= total;
    }
  });
  return columns;
}

absl::Status GrowClass(Growth& growth, std::span<const Categories> columns) {
  StepContext& step = growth.step;
  const std::span<const RowId> rows = step.RowsOf(growth.label());
  const size_t classes = step.classes().size();
  const Metric metric = Metric::OfDistributions(columns.size(), classes);
  Points points = metric.Allocate(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    double* out = points.mutable_numbers(i);
    std::fill_n(out, points.number_width(), 0);
    for (const Categories& column : columns)
      out = std::copy_n(&column.shares[column.codes[rows[i]] * classes], classes, out);
  }
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k,
                            step.NeighborCount("k_neighbors", rows.size() - 1, growth.label()));
  const std::vector<RowId> all = AllRows(rows.size());
  const NeighborSearch search({metric, points}, {}, rows.size(), step.monitor());
  ISOCLASS_ASSIGN_OR_RETURN(const NeighborLists nearest, search.Nearest(all, k));

  // A base always gives the same row, so each is made once, and the new rows are copies.
  Dataset modes = growth.rows.pool->Take(all);
  ParallelEach(columns.size(), [&](size_t j) {
    const Column& source = growth.features().columns[j];
    std::vector<RowId> donors = all;
    // A value and its voter. As in smote_nc, nulls have no vote.
    using Vote = std::pair<int32_t, RowId>;
    std::vector<Vote> votes;
    for (const RowId row : all) {
      if (source.IsNull(row)) continue;
      votes = {{columns[j].codes[rows[row]], row}};
      for (const RowId other : nearest[row]) {
        if (!source.IsNull(other)) votes.emplace_back(columns[j].codes[rows[other]], other);
      }
      donors[row] = Winner(std::span(votes), &Vote::first).second;
    }
    modes.features.columns[j].CopyRows(0, source, donors);
  });
  growth.rows.pool = std::make_shared<const Dataset>(std::move(modes));
  DrawCopies(growth);
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Categories> columns, CategoriesOf(step));
  return InterpolateEachClass(step, [&](Growth& growth) { return GrowClass(growth, columns); });
}

}  // namespace

Method methods::SmoteN() {
  return {
      .name = "smote_n",
      .summary =
          "SMOTE for categories: a new row is the column-wise vote of a row and its neighbours.",
      .citation = "Chawla, Bowyer, Hall and Kegelmeyer 2002",
      .notes =
          "Every feature counts as categorical, and two values are as far apart as their shares of "
          "the classes. A class gets at most as many distinct new rows as it has rows.",
      .parameters = {Parameter::Neighbors("k_neighbors",
                                          "Nearest rows that vote, beside the row itself.", 5)},
      .run = Run};
}

}  // namespace isoclass
