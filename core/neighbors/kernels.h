// The SIMD code of the search, behind plain functions. Each picks the best instruction set of the
// machine at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace isoclass {

class PointTree;
class QueryBatch;
struct Grid;
struct Leaf;
struct Node;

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

inline constexpr size_t kQueriesAtOnce = 4;
inline size_t LeafScratchSize(size_t width) { return kQueriesAtOnce * width; }

// Fills leaf.tiles from rows of `coordinates`, given the leaf's points, centre and scale.
void PackTiles(const Grid& grid, const float* coordinates, Leaf& leaf);

inline constexpr size_t kRotatedRows = 4;

// out = rows x matrix, for the first `count` of kRotatedRows rows. `matrix` has `dimensions` rows,
// and the rows of all three are `width` long, a multiple of 8.
void RotateRows(const double* rows, size_t count, const double* matrix, size_t dimensions,
                size_t width, float* out);

}  // namespace isoclass
