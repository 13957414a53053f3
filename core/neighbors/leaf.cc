#include "core/neighbors/leaf.h"

#include <algorithm>
#include <cmath>

#include "core/neighbors/kernels.h"

namespace isoclass {
namespace {

// A score is the sum of three terms, which these limits keep inside an int32.
constexpr float kMaxDotProduct = 0x1p30F;
constexpr float kMaxMismatchTerm = 0x1p29F;

constexpr float kMaxScale = 0x1p50F;

float SquaredRadius(std::span<const float> centre, const float* coordinates,
                    std::span<const uint32_t> members) {
  float largest = 0;
  for (const uint32_t member : members) {
    const float* row = coordinates + (member * centre.size());
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < centre.size(); ++j) sum += (row[j] - centre[j]) * (row[j] - centre[j]);
    largest = std::max(largest, sum);
  }
  return largest;
}

}  // namespace

Grid::Grid(const Projection& projection)
    : pairs(DivideUp(projection.dimensions(), 2)), stages(projection.stage_ends().size()) {
  for (size_t stage = 0; stage < stages; ++stage) {
    stage_ends[stage] = std::min(pairs, projection.stage_ends()[stage] / 2);
  }
  const float root = std::sqrt(static_cast<float>(std::max<size_t>(1, projection.dimensions())));
  // Half a step for each of two points, and a little for the float32 arithmetic before rounding.
  rounding = 1.02F * root;
  // Fine enough that rounding is a fraction of a percent of the leaf, and no finer, so that
  // queries many leaves away still fit on the grid.
  radius = std::min({384 * root, 4096.0F, std::sqrt(kMaxDotProduct / root) / 2});
  query_limit = std::floor(std::min(32767.0F, kMaxDotProduct / (root * (radius + rounding))));
}

Leaf::Leaf(const Projection& projection, const Grid& grid, const Points& all_points,
           const float* coordinates, std::span<const uint32_t> members, const float* low,
           const float* high)
    : points(members),
      centre(projection.width()),
      tiles(RoundUp(members.size(), kTilePoints) * grid.rows()) {
  for (size_t j = 0; j < centre.size(); ++j) centre[j] = (low[j] + high[j]) / 2;

  // The floor on the radius covers squares that underflow.
  const float radius = std::sqrt(SquaredRadius(centre, coordinates, members)) * 1.01F;
  scale = grid.radius / std::max(radius, grid.radius / kMaxScale);
  if (const size_t code_count = projection.code_count(); code_count > 0) {
    const float all_differ = projection.mismatch_cost() * static_cast<float>(code_count);
    scale = std::min(scale, std::sqrt(2 * kMaxMismatchTerm / all_differ));
    mismatch_score = static_cast<int32_t>(double{scale} * scale * projection.mismatch_cost() / 2);

    codes = Buffer<uint8_t>(code_count * code_stride());
    std::ranges::fill(codes, 0);
    for (size_t slot = 0; slot < members.size(); ++slot) {
      const int32_t* row = all_points[members[slot]].codes;
      for (size_t j = 0; j < code_count; ++j) {
        codes[(j * code_stride()) + slot] = static_cast<uint8_t>(row[j]);
      }
    }
  }
  PackTiles(grid, coordinates, *this);
}

}  // namespace isoclass
