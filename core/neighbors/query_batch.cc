#include "core/neighbors/query_batch.h"

#include <algorithm>

namespace isoclass {

QueryBatch::QueryBatch(const Space& space, const PointTree& tree, std::span<const uint32_t> points)
    : space_(space),
      width_(space.projection.width()),
      mask_width_(space.projection.mask_width()),
      points_(points.size()),
      labels_(points.size()),
      coordinates_(points.size() * width_),
      code_bits_(points.size() * mask_width_),
      slacks_(points.size()),
      reaches_(points.size(), kIdle),
      enough_(points.size()) {
  for (size_t query = 0; query < size(); ++query) {
    points_[query] = tree.point(points[query]);
    labels_[query] = tree.label(points[query]);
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

}  // namespace isoclass
