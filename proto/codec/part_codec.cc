#include "proto/codec/part_codec.h"

#include "proto/codec/job_codec.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

static_assert(v1::WAY_CLEAN == static_cast<int>(Way::kClean));

std::vector<Summary> DecodeSummaries(const google::protobuf::RepeatedPtrField<v1::Summary>& all) {
  std::vector<Summary> summaries;
  for (const v1::Summary& message : all) {
    summaries.push_back(
        {{message.count(), message.mean(), message.variance()}, message.has_nulls()});
    if (message.has_excessive_row()) summaries.back().excessive_row = message.excessive_row();
  }
  return summaries;
}

template <typename T>
std::string_view BytesOf(const google::protobuf::RepeatedField<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace

Whole DecodeWhole(const v1::Whole& message) {
  return {.labels = {message.labels().begin(), message.labels().end()},
          .step = message.has_step() ? std::optional<size_t>(message.step()) : std::nullopt,
          .sizes = {message.sizes().begin(), message.sizes().end()},
          .original_sizes = {message.original_sizes().begin(), message.original_sizes().end()},
          .summaries = DecodeSummaries(message.summaries())};
}

Part DecodePart(const v1::Header& header) {
  Part part;
  if (header.has_whole()) part.whole = DecodeWhole(header.whole());
  if (header.has_added()) part.added = RowRange{header.added().first(), header.added().count()};
  return part;
}

absl::StatusOr<NearestJob> DecodeNearestJob(const v1::NeighborsHeader& header) {
  const absl::StatusOr<Scale> scale = DecodeScale(header.scale());
  ISOCLASS_RETURN_IF_ERROR(AtField(scale.status(), "header.scale"));
  NearestJob job{.query_rows = header.query_rows(),
                 .scale = *scale,
                 .summaries = DecodeSummaries(header.summaries())};
  if (header.has_k()) job.k = header.k();
  return job;
}

v1::StepPlan EncodeStepPlan(const StepPlan& plan) {
  v1::StepPlan message;
  message.mutable_classes()->Assign(plan.classes.begin(), plan.classes.end());
  message.mutable_methods()->Assign(plan.methods.begin(), plan.methods.end());
  message.set_way(static_cast<v1::Way>(plan.way));
  message.set_neighbors(plan.neighbors);
  message.set_mutual(plan.mutual);
  message.mutable_targets()->Assign(plan.targets.begin(), plan.targets.end());
  message.set_minority(plan.minority);
  message.set_majority(plan.majority);
  message.mutable_sizes_after()->Assign(plan.sizes_after.begin(), plan.sizes_after.end());
  for (const Warning& warning : plan.warnings) *message.add_warnings() = EncodeWarning(warning);
  return message;
}

v1::NeighborLists EncodeNeighborLists(std::span<const Match> matches, size_t k, bool plain) {
  v1::NeighborLists message;
  message.set_k(k);
  for (const Match& match : matches) {
    message.add_plain_rows(match.row);
    message.add_plain_distances(match.distance);
  }
  if (plain) return message;
  message.set_rows(BytesOf(message.plain_rows()));
  message.set_distances(BytesOf(message.plain_distances()));
  message.clear_plain_rows();
  message.clear_plain_distances();
  return message;
}

}  // namespace isoclass
