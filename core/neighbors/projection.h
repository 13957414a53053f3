// Maps points to the float32 coordinates in which the search skips and screens them.
//
// Coordinates are centred, weighted and, if that concentrates the variance, rotated to principal
// axes; the widest axis comes first where that matters. The map never stretches a distance by more
// than Reach allows, so a bound in coordinates is a proof about the exact distance.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/neighbors/kernels.h"
#include "core/neighbors/metric.h"

namespace isoclass {

class Projection {
 public:
  // Rows of coordinates and of code masks are padded with zeros to a multiple of this.
  static constexpr size_t kLanes = 8;
  // A tree has too few levels to narrow more coordinates than this.
  static constexpr size_t kMaxBoxWidth = 32;
  static constexpr size_t kMaxStages = 16;

  // Fits to a sample of `source`. About `queries` searches are expected, which decides how much
  // preparation pays.
  Projection(const PointSource& source, size_t queries);

  // Writes width() coordinates for each of the points [begin, end).
  void Apply(const Points& points, size_t begin, size_t end, float* coordinates) const;
  void Apply(std::span<const Point> points, float* coordinates) const;

  size_t dimensions() const { return map_.dimensions; }
  // Never 0, so that there is always a coordinate to read.
  size_t width() const { return RoundUp(std::max<size_t>(1, dimensions()), kLanes); }
  // After how many coordinates the screen should test what it has so far: ascending multiples of
  // kLanes, of which the last is width().
  std::span<const size_t> stage_ends() const { return stage_ends_; }
  // The leading coordinates that bounding boxes cover: a multiple of kLanes, up to width().
  size_t box_width() const { return box_width_; }

  // The screen compares the low byte of the first code_count() codes of a point.
  size_t code_count() const { return code_count_; }
  size_t mask_width() const { return RoundUp(code_count_, kLanes); }
  // What one mismatch adds to a squared distance in coordinates.
  float mismatch_cost() const { return mismatch_cost_; }

  // How far rounding can move a query with these coordinates, and the points near it.
  double Slack(const float* coordinates) const;

  // A radius in coordinates that holds every point within the exact squared `distance` of a query,
  // with room for the rounding in a float32 sum of squares.
  float Reach(double distance, double slack) const {
    return static_cast<float>(std::min(((std::sqrt(distance) * unit_) + slack) * margin_, kFar));
  }

 private:
  // Beyond any two points.
  static constexpr double kFar = 0x1p60;

  CoordinateMap map_;
  std::vector<size_t> stage_ends_;
  size_t box_width_ = 0;
  size_t code_count_ = 0;
  float mismatch_cost_ = 0;
  // Coordinates per unit of exact distance.
  double unit_ = 1;
  double margin_ = 1;
  double underflow_slack_ = 0;
};

}  // namespace isoclass
