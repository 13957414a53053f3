#include "core/page/samples.h"

#include <algorithm>
#include <functional>

#include "core/base/status.h"
#include "core/job/random.h"
#include "core/page/html.h"
#include "core/table/classes.h"

namespace isoclass {
namespace {

Table LeadingFeatures(const Table& table) {
  Table features = table.WithRole(Role::kFeature);
  while (features.columns.size() > Samples::kMaxFeatures) features.columns.pop_back();
  return features;
}

// Reservoir sampling.
void Offer(RowId row, Fate fate, ClassSample& sample, Random& random) {
  std::vector<RowId>& rows = sample.rows[fate];
  const size_t place = random.Below(++sample.counts[fate]);
  if (rows.size() < Samples::kMaxRowsOfAFate) {
    rows.push_back(row);
    std::swap(rows[place], rows.back());
  } else if (place < rows.size()) {
    rows[place] = row;
  }
}

}  // namespace

absl::StatusOr<Samples> Samples::Of(const Table& input, const Output& output) {
  std::vector<ClassId> labels;
  ISOCLASS_ASSIGN_OR_RETURN(
      const Classes classes,
      Classes::Of(input.WithRole(Role::kLabel).columns.front(), input.rows, labels));
  std::vector<RowId> shown = AllRows(classes.size());
  std::ranges::stable_sort(shown, std::greater(),
                           [&](RowId label) { return output.report.before()[label]; });
  shown.resize(std::min(shown.size(), kColors));

  Samples samples{.classes = std::vector<ClassSample>(shown.size()),
                  .all_features = input.WithRole(Role::kFeature).columns.size()};
  std::vector<ClassSample*> sample_of(classes.size());
  for (size_t i = 0; i < shown.size(); ++i) {
    sample_of[shown[i]] = &samples.classes[i];
    samples.classes[i].name = classes.names()[shown[i]];
  }
  Random random;
  auto next_kept = output.kept.begin();
  for (RowId row = 0; std::cmp_less(row, input.rows); ++row) {
    const bool kept = next_kept != output.kept.end() && *next_kept == row;
    if (kept) ++next_kept;
    if (ClassSample* sample = sample_of[labels[row]]) {
      Offer(row, kept ? kKept : kRemoved, *sample, random);
    }
  }
  for (size_t row = output.first_added(); row < output.table.rows; ++row) {
    if (ClassSample* sample = sample_of[labels[output.lineage.parent[row]]]) {
      Offer(static_cast<RowId>(row), kNew, *sample, random);
    }
  }

  size_t rows = 0;
  for (const ClassSample& sample : samples.classes) {
    for (const std::vector<RowId>& chosen : sample.rows) rows += chosen.size();
  }
  const Table real = LeadingFeatures(input);
  const Table added = LeadingFeatures(output.table);
  samples.features = real.AllocateLike(rows);
  RowId at = 0;
  for (ClassSample& sample : samples.classes) {
    for (const Fate fate : kFates) {
      samples.features.CopyRows(at, fate == kNew ? added : real, sample.rows[fate]);
      for (RowId& row : sample.rows[fate]) row = at++;
    }
  }
  return samples;
}

}  // namespace isoclass
