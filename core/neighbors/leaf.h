// A few nearby points packed for the screen.
//
// Coordinates become int16 steps from the leaf's own centre, at the leaf's own scale, so precision
// follows the local density however heavy the tails. A query is rounded onto the same grid. For
// grid vectors Q and R and m mismatches, the screen computes exactly, in int32,
//
//   score = Q.R - |R|^2 / 2 - m * mismatch_score = (|Q|^2 - squared distance on the grid) / 2.
//
// Rounding moves each of Q and R by at most half a step a coordinate, and clamping Q to a box that
// holds every R only brings it nearer. So the distance on the grid is at most the distance in
// coordinates times `scale`, plus Grid::rounding.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/buffer.h"
#include "core/neighbors/projection.h"

namespace isoclass {

inline constexpr size_t kMaxLeafPoints = 256;
// The points of a strip lie side by side, a pair of coordinates to an int32. How many they are
// depends on the instruction set, but divides this.
inline constexpr size_t kTilePoints = 32;

// What the leaves of one projection have in common.
struct Grid {
  explicit Grid(const Projection& projection);

  // Of a strip: one of -|R|^2 / 2 for the coordinates of each stage, then one for each pair.
  size_t rows() const { return stages + pairs; }

  size_t pairs;
  size_t stages;
  // In pairs.
  std::array<size_t, Projection::kMaxStages> stage_ends{};
  // No packed point is farther than this from its leaf's centre.
  float radius;
  // A query's coordinates are clamped to this, which keeps Q.R below 2^30.
  float query_limit;
  float rounding;
};

struct Leaf {
  // `coordinates` has a row of projection.width() for each of `all_points`, and `members` picks at
  // most kMaxLeafPoints of them. `low` and `high` are their bounding box.
  Leaf(const Projection& projection, const Grid& grid, const Points& all_points,
       const float* coordinates, std::span<const uint32_t> members, const float* low,
       const float* high);

  // The length of a row of `codes`.
  size_t code_stride() const { return RoundUp(points.size(), 2 * kTilePoints); }

  std::span<const uint32_t> points;
  std::vector<float> centre;
  // Grid steps per unit of coordinate.
  float scale = 1;
  int32_t mismatch_score = 0;
  Buffer<int32_t> tiles;
  // The low bytes of the points' codes, a row for each code.
  Buffer<uint8_t> codes;
};

}  // namespace isoclass
