// Takes a batch of queries through a tree.
#pragma once

#include "core/job/monitor.h"
#include "core/neighbors/point_tree.h"
#include "core/neighbors/query_batch.h"

namespace isoclass {

// Improves the list of each started query with the rows of `tree`, nearest leaves first, skipping
// every node that is out of its reach. Returns early if `monitor` is cancelled.
void Scan(const PointTree& tree, QueryBatch& batch, const Monitor& monitor);

// The same with only the one leaf that each query falls into: a cheap bound on its neighbours.
void ScanHomeLeaves(const PointTree& tree, QueryBatch& batch, const Monitor& monitor);

}  // namespace isoclass
