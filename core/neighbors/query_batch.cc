#include "core/neighbors/query_batch.h"

#include <algorithm>

#include "core/base/parallel.h"

namespace isoclass {

QueryBatch::QueryBatch(const Space& space, const Points& points, std::span<const uint32_t> chosen,
                       absl::FunctionRef<ClassId(uint32_t)> label_of)
    : space_(space),
      width_(space.projection.width()),
      mask_width_(space.projection.mask_width()),
      points_(chosen.size()),
      labels_(chosen.size()),
      coordinates_(chosen.size() * width_),
      code_bits_(chosen.size() * mask_width_),
      slacks_(chosen.size()),
      reaches_(chosen.size(), kIdle),
      enough_(chosen.size()) {
  for (size_t query = 0; query < size(); ++query) {
    points_[query] = points[chosen[query]];
    labels_[query] = label_of(chosen[query]);
    std::transform(codes(query), codes(query) + space.projection.code_count(),
                   code_bits_.data() + (query * mask_width_), CodeBit);
  }
  space.projection.Apply(points_, coordinates_.data());
  for (size_t query = 0; query < size(); ++query) {
    slacks_[query] = space.projection.Slack(coordinates(query));
  }
}

void QueryBatch::ResetLists(size_t length) {
  length_ = length;
  lists_.assign(size() * length, Neighbor());
  std::ranges::fill(reaches_, kIdle);
}

void QueryBatch::StartUntil(size_t query, Neighbor enough) {
  enough_[query] = enough;
  UpdateReach(query);
}

void QueryBatch::StartAll() {
  for (size_t query = 0; query < size(); ++query) Start(query);
}

// Large batches read each leaf once for many queries; small ones keep all threads busy.
size_t BatchSize(size_t queries, size_t length) {
  constexpr size_t kMaxListPlaces = size_t{1} << 18;
  const size_t most = std::clamp<size_t>(kMaxListPlaces / length, 32, 256);
  return std::clamp<size_t>(queries / (4 * ThreadCount()), 32, most);
}

}  // namespace isoclass
