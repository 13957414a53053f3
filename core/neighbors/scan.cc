#include "core/neighbors/scan.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/neighbors/kernels.h"

namespace isoclass {
namespace {

class Scanner {
 public:
  Scanner(const PointTree& tree, QueryBatch& batch, const Monitor& monitor)
      : tree_(tree),
        batch_(batch),
        monitor_(monitor),
        homes_(batch.size()),
        stack_((2 * tree.depth() + 1) * batch.size()),
        scratch_(LeafScratchSize(batch.space().projection.width())) {}

  void VisitHomes() {
    const std::span<Visitor> visitors = StartedQueries();
    GoHome(*tree_.root(), visitors, visitors.data() + visitors.size());
  }

  void VisitTheRest() {
    const std::span<Visitor> visitors = StartedQueries();
    Descend(*tree_.root(), visitors, visitors.data() + visitors.size());
  }

 private:
  std::span<Visitor> StartedQueries() {
    size_t count = 0;
    for (uint32_t query = 0; query < batch_.size(); ++query) {
      if (batch_.reach(query) >= 0) stack_[count++] = {query, 0};
    }
    return {stack_.data(), count};
  }

  // Here and below, `free` is the unused part of the stack.
  void GoHome(const Node& node, std::span<Visitor> visitors, Visitor* free) {
    if (visitors.empty() || monitor_.cancelled()) return;
    if (node.leaf) {
      for (const Visitor visitor : visitors) homes_[visitor.query] = &node;
      const size_t count = FilterByBox(node, batch_, visitors, visitors.data());
      VisitLeaf(tree_, *node.leaf, visitors.first(count), batch_, scratch_.data());
      return;
    }
    const Split split = node.split;
    size_t left = 0;
    size_t right = 0;
    for (const Visitor visitor : visitors) {
      const auto side = static_cast<size_t>(
          split.GoesRight(batch_.coordinates(visitor.query), batch_.codes(visitor.query)));
      visitors[left] = free[right] = visitor;
      left += 1 - side;
      right += side;
    }
    GoHome(*node.children[0], visitors.first(left), free + right);
    GoHome(*node.children[1], {free, right}, free + right);
  }

  void Descend(const Node& node, std::span<Visitor> visitors, Visitor* free) {
    // Reaches may have shrunk since the gaps were measured.
    size_t count = 0;
    for (const Visitor visitor : visitors) {
      visitors[count] = visitor;
      count += static_cast<size_t>(visitor.gap <= batch_.squared_reach(visitor.query)) &
               static_cast<size_t>(homes_[visitor.query] != &node);
    }
    if (count == 0 || monitor_.cancelled()) return;
    visitors = visitors.first(count);
    if (node.leaf) {
      VisitLeaf(tree_, *node.leaf, visitors, batch_, scratch_.data());
      return;
    }

    std::array<std::span<Visitor>, 2> sides;
    std::array<float, 2> appeal{};
    for (size_t side = 0; side < 2; ++side) {
      sides[side] = {free, FilterByBox(*node.children[side], batch_, visitors, free)};
      free += sides[side].size();
      appeal[side] = Appeal(sides[side]);
    }
    const size_t nearer = appeal[1] > appeal[0] ? 1 : 0;
    Descend(*node.children[nearer], sides[nearer], free);
    Descend(*node.children[1 - nearer], sides[1 - nearer], free);
  }

  // Grows with the number of visitors, and with how near they are.
  static float Appeal(std::span<const Visitor> visitors) {
    float gaps = 0;
    const size_t size = visitors.size();
#pragma omp simd reduction(+ : gaps)
    for (size_t i = 0; i < size; ++i) gaps += visitors[i].gap;
    const auto count = static_cast<float>(size);
    return count * count / (gaps + 0x1p-40F);
  }

  const PointTree& tree_;
  QueryBatch& batch_;
  const Monitor& monitor_;
  std::vector<const Node*> homes_;
  Buffer<Visitor> stack_;
  Buffer<int16_t> scratch_;
};

}  // namespace

void Scan(const PointTree& tree, QueryBatch& batch, const Monitor& monitor) {
  if (tree.root() == nullptr) return;
  Scanner scanner(tree, batch, monitor);
  scanner.VisitHomes();
  scanner.VisitTheRest();
}

void ScanHomeLeaves(const PointTree& tree, QueryBatch& batch, const Monitor& monitor) {
  if (tree.root() != nullptr) Scanner(tree, batch, monitor).VisitHomes();
}

}  // namespace isoclass
