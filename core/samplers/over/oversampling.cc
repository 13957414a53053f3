#include "core/samplers/over/oversampling.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/warning.h"
#include "core/samplers/allocation.h"

namespace isoclass {

void Growth::EndAfter(size_t count) {
  NewRows rest{
      .label = label(), .count = rows.count - count, .pool = rows.pool, .random = RandomFor(100)};
  rows.count = count;
  earlier.push_back(std::exchange(rows, std::move(rest)));
}

absl::StatusOr<Outcome> GrowEachClass(StepContext& step, Grow grow) {
  Outcome outcome;
  for (const Target& target : step.targets()) {
    ISOCLASS_RETURN_IF_ERROR(step.monitor().Check());
    Growth growth{.step = step,
                  .rows = {.label = target.label,
                           .count = target.size - step.SizeOf(target.label),
                           .pool = step.PoolOf(target.label),
                           .random = step.RandomFor(target.label)}};
    ISOCLASS_RETURN_IF_ERROR(grow(growth));
    std::ranges::move(growth.earlier, std::back_inserter(outcome.added));
    outcome.added.push_back(std::move(growth.rows));
  }
  return outcome;
}

absl::StatusOr<Outcome> InterpolateEachClass(StepContext& step, Grow grow) {
  return GrowEachClass(step, [&](Growth& growth) {
    return growth.size() > 1 ? grow(growth) : CopyTheOnlyRow(growth);
  });
}

absl::Status CopyTheOnlyRow(Growth& growth) {
  DrawCopies(growth);
  return growth.step.Warn(warning_code::kSingleRowClass, growth.label(),
                          "has only one row, so its new rows are copies");
}

absl::Status CheckTargetSizes(const StepContext& step, size_t most) {
  for (const Target& target : step.targets()) {
    if (step.SizeOf(target.label) <= most) continue;
    return Invalid("class ", Quoted(step.classes().names()[target.label]), " has ",
                   step.SizeOf(target.label), " rows; this method can grow a class of at most ",
                   most);
  }
  return absl::OkStatus();
}

void DrawCopies(Growth& growth, std::vector<RowId> sources) {
  if (sources.empty()) sources = AllRows(growth.size());
  growth.rows.origin = [sources = std::move(sources)](size_t, Random& random) {
    return Origin{.parent = sources[random.Below(sources.size())]};
  };
}

absl::StatusOr<SegmentsPtr> OwnSegments(Growth& growth, std::string_view parameter,
                                        std::vector<RowId> bases, const Metric* metric) {
  StepContext& step = growth.step;
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k,
                            step.NeighborCount(parameter, growth.size() - 1, growth.label()));
  const bool is_whole_class = growth.size() == step.SizeOf(growth.label());
  if (metric == nullptr && is_whole_class && step.known_neighbors() != nullptr) {
    if (auto known = step.known_neighbors()->Own(growth.label(), bases, k)) {
      return std::make_shared<const Segments>(std::move(bases), *std::move(known));
    }
  }
  const NeighborSearch search({metric != nullptr ? *metric : step.metric(), growth.features()}, {},
                              bases.size(), step.monitor());
  ISOCLASS_ASSIGN_OR_RETURN(NeighborLists partners, search.Nearest(bases, k));
  return std::make_shared<const Segments>(std::move(bases), std::move(partners));
}

absl::StatusOr<SegmentsPtr> SegmentsAmong(Growth& growth, std::string_view parameter,
                                          std::span<const RowId> members) {
  StepContext& step = growth.step;
  Segments segments{.bases = {members.begin(), members.end()}};
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k,
                            step.NeighborCount(parameter, members.size() - 1, growth.label()));
  if (k > 0) {
    const Table features = growth.features().Take(members);
    const NeighborSearch search({step.metric(), features}, {}, members.size(), step.monitor());
    ISOCLASS_ASSIGN_OR_RETURN(segments.partners, search.Nearest(AllRows(members.size()), k));
    segments.partners.rows = Pick(members, segments.partners.rows);
  }
  return std::make_shared<const Segments>(std::move(segments));
}

void DrawOnSegments(Growth& growth, SegmentsPtr segments) {
  growth.rows.origin = [segments = std::move(segments)](size_t, Random& random) {
    return segments->Draw(random);
  };
}

void DrawOnSegments(Growth& growth, SegmentsPtr segments, std::span<const double> weights) {
  growth.rows.origin =
      [segments = std::move(segments), shares = ShareIndex(Split(growth.rows.count, weights))](
          size_t index, Random& random) { return segments->Draw(shares.ItemOf(index), random); };
}

absl::Status DrawSmote(Growth& growth, std::string_view parameter) {
  ISOCLASS_ASSIGN_OR_RETURN(auto segments, OwnSegments(growth, parameter, AllRows(growth.size())));
  DrawOnSegments(growth, std::move(segments));
  return absl::OkStatus();
}

absl::Status DrawSmoteInClusters(Growth& growth, std::string_view parameter,
                                 std::span<const std::vector<RowId>> clusters,
                                 std::span<const double> weights) {
  std::vector<size_t> shares = Split(growth.rows.count, weights);
  std::vector<SegmentsPtr> segments(clusters.size());
  for (size_t c = 0; c < clusters.size(); ++c) {
    if (shares[c] == 0) continue;
    ISOCLASS_ASSIGN_OR_RETURN(segments[c], SegmentsAmong(growth, parameter, clusters[c]));
  }
  growth.rows.origin = [segments = std::move(segments), cluster = ShareIndex(std::move(shares))](
                           size_t index, Random& random) {
    return segments[cluster.ItemOf(index)]->Draw(random);
  };
  return absl::OkStatus();
}

absl::Status DrawAdasyn(Growth& growth, std::string_view parameter,
                        std::span<const uint32_t> foreign_counts, const Metric* metric) {
  const std::vector<RowId> bases =
      RowsWhere(foreign_counts.size(), [&](RowId row) { return foreign_counts[row] > 0; });
  if (bases.empty()) {
    return FallBackToSmote(growth, parameter, "has no row with a neighbour of another class");
  }
  const std::vector<uint32_t> counts = Pick(foreign_counts, bases);
  ISOCLASS_ASSIGN_OR_RETURN(auto segments, OwnSegments(growth, parameter, bases, metric));
  DrawOnSegments(growth, std::move(segments), std::vector<double>(counts.begin(), counts.end()));
  return absl::OkStatus();
}

absl::Status FallBackToSmote(Growth& growth, std::string_view parameter, std::string_view reason) {
  ISOCLASS_RETURN_IF_ERROR(growth.step.Warn(
      warning_code::kNoEligibleRows, growth.label(),
      absl::StrCat(reason, ", so plain smote makes ", growth.rows.count, " rows")));
  return DrawSmote(growth, parameter);
}

void FillBoxes(Growth& growth) {
  growth.rows.origin = [on_segment = std::move(growth.rows.origin)](size_t index, Random& random) {
    const Origin origin = on_segment(index, random);
    return Origin{.parent = origin.parent, .partner = origin.partner, .spread = 1};
  };
}

absl::Status KeepAccepted(Growth& growth, size_t most,
                          absl::FunctionRef<absl::StatusOr<RowMask>(const Table&)> accept) {
  const size_t wanted = growth.rows.count;
  ISOCLASS_RETURN_IF_ERROR(
      growth.step.ClaimMemory(static_cast<double>(wanted) * sizeof(size_t), "its accepted rows"));
  const size_t largest_batch = 8 * RowsPerTask(growth.features());
  std::vector<size_t> accepted;
  for (size_t tried = 0; accepted.size() < wanted && tried < most;) {
    // As many as the rate so far suggests.
    const size_t missing = wanted - accepted.size();
    const size_t likely =
        (std::min(missing, largest_batch) * (tried + 1) / (accepted.size() + 1)) + 64;
    const Table candidates =
        growth.rows.Make(tried, std::min({likely, largest_batch, most - tried}));
    ISOCLASS_ASSIGN_OR_RETURN(const RowMask good, accept(candidates));
    for (const RowId row : RowsIn(good)) accepted.push_back(tried + row);
    tried += candidates.rows;
  }
  const size_t count = std::min(wanted, accepted.size());
  growth.rows.draws = std::make_shared<const std::vector<size_t>>(std::move(accepted));
  growth.EndAfter(count);
  return absl::OkStatus();
}

Parameter KNeighborsParameter(int64_t standard) {
  return Parameter::Neighbors("k_neighbors", "Nearest rows among which a partner is drawn.",
                              standard);
}

}  // namespace isoclass
