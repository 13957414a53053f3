// The SIMD code of the search, behind plain functions. Each picks the best instruction set of the
// machine at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace isoclass {

class PointTree;
class QueryBatch;
struct Grid;
struct Leaf;
struct Node;
struct Point;

// A query that may have neighbours under some node.
struct Visitor {
  uint32_t query;
  // A lower bound on its squared distance, in coordinates, to the points under that node.
  float gap;
};

// Copies to `out` those `visitors` whose reach touches the box and codes of `node`, with their
// gaps, and returns how many there are. `out` may be `visitors` itself.
size_t FilterByBox(const Node& node, const QueryBatch& batch, std::span<const Visitor> visitors,
                   Visitor* out);

// Screens the points of `leaf`, and offers each visitor those that may be within its reach, most
// promising first. `scratch` holds LeafScratchSize values.
void VisitLeaf(const PointTree& tree, const Leaf& leaf, std::span<const Visitor> visitors,
               QueryBatch& batch, int16_t* scratch);

// The most queries that share one reading of a leaf.
inline constexpr size_t kMaxParty = 16;
inline size_t LeafScratchSize(size_t width) { return kMaxParty * width; }

// Fills leaf.tiles from rows of `coordinates`, given the leaf's points, centre and scale.
void PackTiles(const Grid& grid, const float* coordinates, Leaf& leaf);

// From a point's numbers to its coordinates.
struct CoordinateMap {
  // Coordinates stop here, so that their squares fit in a float. Clamping only shortens distances.
  static constexpr double kLimit = 0x1p40;

  size_t dimensions = 0;
  // For each number, and padded with zeros to the width of a row of coordinates, a multiple of 8.
  std::vector<double> centres;
  std::vector<double> factors;
  // Then at most one of these: a matrix of `dimensions` rows of that width to multiply by, or the
  // number behind each coordinate.
  std::vector<double> rotation;
  std::vector<int32_t> order;
};

void MapPoints(const CoordinateMap& map, std::span<const Point> points, float* coordinates);

}  // namespace isoclass
