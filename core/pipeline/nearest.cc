#include "core/pipeline/nearest.h"

#include <algorithm>
#include <numeric>

#include "core/base/status.h"
#include "core/job/guarded.h"
#include "core/job/memory_meter.h"
#include "core/pipeline/working_set.h"
#include "core/table/classes.h"

namespace isoclass {
namespace {

absl::Status Check(const Table& table, const NearestJob& job) {
  ISOCLASS_RETURN_IF_ERROR(ValidateSchema(SchemaOf(table), /*needs_label=*/false));
  if (!table.WithRole(Role::kGroup).columns.empty()) {
    return Invalid("a search for neighbours takes no group column");
  }
  if (job.k < 1 || job.k > kMaxNeighbors) {
    return Invalid("k must be from 1 to ", kMaxNeighbors, ", not ", job.k);
  }
  if (table.rows > kMaxRows) return Invalid("the table has more than ", kMaxRows, " rows");
  if (table.rows <= std::max<size_t>(job.query_rows, 1)) {
    return Invalid("of the table's ", table.rows, " rows, none is left to be a neighbour");
  }
  const size_t features = table.WithRole(Role::kFeature).columns.size();
  if (job.summaries.empty() || job.summaries.size() == features) return absl::OkStatus();
  return Invalid("there are ", features, " features, but ", job.summaries.size(), " summaries");
}

// So that no query has a say in the answer to another.
absl::StatusOr<Metric> MetricOf(const Dataset& data, const Table& references,
                                const NearestJob& job) {
  if (!job.summaries.empty() || job.query_rows == 0) {
    return Metric::Fit(data, job.scale, job.summaries);
  }
  std::vector<Summary> summaries;
  for (const Moments& moments : MomentsOf(references)) summaries.push_back({moments});
  return Metric::Fit(data, job.scale, summaries);
}

// Each list loses the row that asked or, if that was crowded out by its duplicates, its last.
void DropSelves(Matches& matches) {
  const size_t queries = matches.all.size() / matches.k;
  size_t written = 0;
  for (size_t query = 0; query < queries; ++query) {
    const size_t end = written + matches.k - 1;
    for (const Match match : matches[query]) {
      if (written < end && std::cmp_not_equal(match.row, query)) matches.all[written++] = match;
    }
  }
  matches.all.resize(written);
  --matches.k;
}

absl::StatusOr<Matches> Run(const Table& table, const NearestJob& job, Monitor& monitor,
                            const Limits& limits) {
  ISOCLASS_RETURN_IF_ERROR(Check(table, job));
  Dataset data{.features = table.WithRole(Role::kFeature),
               .labels = std::vector<ClassId>(table.rows)};
  for (const Column& label : table.WithRole(Role::kLabel).columns) {
    ISOCLASS_RETURN_IF_ERROR(Classes::Of(label, table.rows, data.labels).status());
  }
  const Table references{data.features.columns, table.rows - job.query_rows};
  const bool asks_itself = job.query_rows == 0;
  std::vector<RowId> queries(asks_itself ? table.rows : job.query_rows);
  std::iota(queries.begin(), queries.end(), static_cast<RowId>(table.rows - queries.size()));
  Matches matches{.k = std::min(job.k + (asks_itself ? 1 : 0), references.rows)};
  ISOCLASS_RETURN_IF_ERROR(
      MemoryMeter(limits.reserve)
          .Claim(StepBytes({}, references, table.rows + queries.size(), 0) +
                     (2 * static_cast<double>(queries.size() * matches.k) * sizeof(Match)),
                 "the search and its lists"));

  ISOCLASS_ASSIGN_OR_RETURN(const Metric metric, MetricOf(data, references, job));
  monitor.Set({.stage = "searching"});
  const ReferenceSearch search({metric, references}, std::span(data.labels).first(references.rows),
                               queries.size(), monitor);
  const Points points = metric.Load(data.features, queries);
  const std::vector<ClassId> labels = Pick(data.labels, queries);
  const ClassId last = std::ranges::max(labels);
  const RowsByCode by_class(labels, last + 1);
  matches.all.resize(queries.size() * matches.k);
  for (ClassId label = 0; label <= last; ++label) {
    const std::span<const RowId> asking = by_class[label];
    ISOCLASS_ASSIGN_OR_RETURN(
        const Matches found,
        search.Nearest(points, {.queries = asking, .k = matches.k, .label = label}));
    for (size_t i = 0; i < asking.size(); ++i) {
      std::ranges::copy(found[i], &matches.all[asking[i] * matches.k]);
    }
  }
  if (asks_itself) DropSelves(matches);
  return matches;
}

}  // namespace

absl::StatusOr<Matches> FindNearest(const Table& table, const NearestJob& job, Monitor& monitor,
                                    const Limits& limits) {
  return Guarded(monitor, [&] { return Run(table, job, monitor, limits); });
}

}  // namespace isoclass
