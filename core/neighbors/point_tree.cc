#include "core/neighbors/point_tree.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "core/base/parallel.h"

namespace isoclass {
namespace {

// With few dimensions, boxes skip most points and small leaves win. With many, most leaves are
// screened anyway, and large ones spread the cost of visiting them.
size_t LeafCapacity(const Projection& projection) {
  const size_t dimensions = projection.dimensions() + projection.code_count();
  return dimensions <= 4 ? 64 : dimensions <= 12 ? 128 : kMaxLeafPoints;
}

class TreeBuilder {
 public:
  TreeBuilder(const Space& space, const Points& points, std::span<uint32_t> order,
              const Monitor& monitor)
      : space_(space),
        points_(points),
        monitor_(monitor),
        width_(space.projection.width()),
        leaf_capacity_(LeafCapacity(space.projection)),
        order_(order),
        scratch_(order.size()),
        coordinates_(points.size() * width_) {
    ParallelBlocks(points.size(), points.PointsPerTask(), [&](size_t begin, size_t end) {
      if (monitor.cancelled()) return;
      space.projection.Apply(points, begin, end, coordinates_.data() + (begin * width_));
    });
  }

  // Builds `node` over `members`, a part of the order, and returns its depth.
  size_t Build(std::span<uint32_t> members, Node& node) {
    if (monitor_.cancelled()) return 0;
    const bool fits = members.size() <= leaf_capacity_;
    node.split = fits ? kAllLeft : ChooseSplit(members);
    const size_t cut = fits ? PutOutliersLast(members) : Partition(members, node.split);
    if (cut == members.size()) {
      MakeLeaf(members, node);
      return 1;
    }
    std::array<size_t, 2> depths{};
    const auto build_side = [&](size_t side) {
      node.children[side] = std::make_unique<Node>();
      depths[side] =
          Build(side == 0 ? members.first(cut) : members.subspan(cut), *node.children[side]);
    };
    if (members.size() * (width_ + 32) > 65'536) {
      ParallelPair([&] { build_side(0); }, [&] { build_side(1); });
    } else {
      build_side(0);
      build_side(1);
    }
    if (!monitor_.cancelled()) EncloseChildren(node);
    return 1 + std::max(depths[0], depths[1]);
  }

 private:
  static constexpr size_t kSampleSize = 32;
  static constexpr Split kAllLeft = {.threshold = std::numeric_limits<float>::infinity()};
  using Sample = std::array<uint32_t, kSampleSize>;

  const float* CoordinatesOf(uint32_t point) const {
    return coordinates_.data() + (point * width_);
  }

  // Splits a sample's widest coordinate at its mean, which falls into the gaps of skewed and
  // discrete columns, or peels off a common code if that separates more.
  Split ChooseSplit(std::span<const uint32_t> members) const {
    Sample sample;
    for (size_t i = 0; i < kSampleSize; ++i) sample[i] = members[i * members.size() / kSampleSize];

    const size_t box_width = space_.projection.box_width();
    const float* origin = CoordinatesOf(sample[0]);
    std::array<float, Projection::kMaxBoxWidth> sums{};
    std::array<float, Projection::kMaxBoxWidth> squares{};
    for (const uint32_t point : sample) {
      const float* row = CoordinatesOf(point);
      for (size_t j = 0; j < box_width; ++j) {
        sums[j] += row[j] - origin[j];
        squares[j] += (row[j] - origin[j]) * (row[j] - origin[j]);
      }
    }
    Split split;
    float best = -1;
    for (uint32_t j = 0; j < box_width; ++j) {
      const float mean = sums[j] / kSampleSize;
      if (const float variance = (squares[j] / kSampleSize) - (mean * mean); variance > best) {
        best = variance;
        split = {.index = j, .threshold = origin[j] + mean};
      }
    }
    for (uint32_t j = 0; j < space_.projection.code_count(); ++j) {
      const auto [code, share] = CommonCode(sample, j);
      // Unlike a cut through a spread of numbers, this one leaves a gap, hence the factor.
      const float gain = 2 * space_.projection.mismatch_cost() * share * (1 - share);
      if (gain > best) {
        best = gain;
        split = {.index = j, .by_code = true, .code = code};
      }
    }
    return split;
  }

  // The commonest value of code `j` among a few candidates, and its share of the sample.
  std::pair<int32_t, float> CommonCode(const Sample& sample, size_t j) const {
    std::array<int32_t, kSampleSize> codes{};
    std::ranges::transform(sample, codes.begin(), [&](uint32_t i) { return points_[i].codes[j]; });
    std::pair<int32_t, float> best{0, 0};
    for (size_t i = 0; i < kSampleSize; i += 4) {
      const float share = static_cast<float>(std::ranges::count(codes, codes[i])) / kSampleSize;
      if (share > best.second) best = {codes[i], share};
    }
    return best;
  }

  // Stable, so that members stay in memory order. Returns the size of the left side.
  size_t Partition(std::span<uint32_t> members, Split split) {
    uint32_t* right = scratch_.data() + (members.data() - order_.data());
    size_t left_size = 0;
    size_t right_size = 0;
    const auto partition = [&](const auto& goes_right) {
      for (const uint32_t point : members) {
        const size_t side = goes_right(point) ? 1 : 0;
        members[left_size] = right[right_size] = point;
        left_size += 1 - side;
        right_size += side;
      }
    };
    if (split.by_code) {
      partition([&](uint32_t point) { return points_[point].codes[split.index] == split.code; });
    } else {
      partition([column = coordinates_.data() + split.index, width = width_,
                 split](uint32_t point) { return column[point * width] > split.threshold; });
    }
    std::copy_n(right, right_size, members.data() + left_size);
    // Boxes come from the points, so any cut is right. These keep the tree shallow.
    if (left_size == 0 || right_size == 0) return members.size() / 2;
    const size_t least = members.size() / 64;
    return std::clamp(left_size, least, members.size() - least);
  }

  // A leaf's grid is as coarse as its farthest point makes it, so the long tails of a table get
  // leaves of their own. Returns how many members are not outliers.
  size_t PutOutliersLast(std::span<uint32_t> members) const {
    constexpr size_t kFewMembers = 16;
    constexpr float kFar = 8 * 8;
    if (members.size() <= kFewMembers) return members.size();
    // The origin is the table's median.
    const auto square_of = [&](uint32_t point) {
      const float* row = CoordinatesOf(point);
      float sum = space_.projection.mismatch_cost();
#pragma omp simd reduction(+ : sum)
      for (size_t j = 0; j < width_; ++j) sum += row[j] * row[j];
      return sum;
    };
    std::array<float, kMaxLeafPoints> room{};
    const std::span<float> squares = std::span(room).first(members.size());
    std::ranges::transform(members, squares.begin(), square_of);
    const auto [least, greatest] = std::ranges::minmax(squares);
    if (!(greatest > kFar * least)) return members.size();
    const auto middle = squares.begin() + (std::ssize(squares) / 2);
    std::ranges::nth_element(squares, middle);
    const auto is_near = [&](uint32_t point) { return square_of(point) <= kFar * *middle; };
    return std::ranges::stable_partition(members, is_near).begin() - members.begin();
  }

  void MakeLeaf(std::span<const uint32_t> members, Node& node) const {
    const Projection& projection = space_.projection;
    std::vector<float> bounds(2 * width_, std::numeric_limits<float>::infinity());
    float* low = bounds.data();
    float* high = low + width_;
    std::fill_n(high, width_, -std::numeric_limits<float>::infinity());
    node.code_masks.resize(projection.mask_width());
    for (const uint32_t point : members) {
      const float* row = CoordinatesOf(point);
#pragma omp simd
      for (size_t j = 0; j < width_; ++j) {
        low[j] = row[j] < low[j] ? row[j] : low[j];
        high[j] = row[j] > high[j] ? row[j] : high[j];
      }
      const int32_t* codes = points_[point].codes;
      for (size_t j = 0; j < projection.code_count(); ++j) node.code_masks[j] |= CodeBit(codes[j]);
    }
    node.box.reserve(2 * projection.box_width());
    node.box.insert(node.box.end(), low, low + projection.box_width());
    node.box.insert(node.box.end(), high, high + projection.box_width());
    node.leaf.emplace(projection, space_.grid, points_, coordinates_.data(), members, low, high);
  }

  static void EncloseChildren(Node& node) {
    const Node& right = *node.children[1];
    node.box = node.children[0]->box;
    const size_t width = node.box.size() / 2;
    for (size_t j = 0; j < width; ++j) {
      node.box[j] = std::min(node.box[j], right.box[j]);
      node.box[width + j] = std::max(node.box[width + j], right.box[width + j]);
    }
    node.code_masks = node.children[0]->code_masks;
    std::ranges::transform(node.code_masks, right.code_masks, node.code_masks.begin(),
                           std::bit_or());
  }

  const Space& space_;
  const Points& points_;
  const Monitor& monitor_;
  size_t width_;
  size_t leaf_capacity_;
  std::span<uint32_t> order_;
  Buffer<uint32_t> scratch_;
  Buffer<float> coordinates_;
};

}  // namespace

PointTree::PointTree(const Space& space, const PointSource& source, std::span<const ClassId> labels,
                     std::span<const RowId> rows, const Monitor& monitor) {
  if (rows.empty()) return;
  points_ = source.load(rows);
  if (monitor.cancelled()) return;
  {
    const std::vector<ClassId> own_labels =
        labels.empty() ? std::vector<ClassId>(rows.size()) : Pick(labels, rows);
    Duplicates duplicates = FindDuplicates(points_, own_labels);
    entries_ = Buffer<Entry>(rows.size());
    ParallelBlocks(rows.size(), 65'536, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i)
        entries_[i] = {rows[i], duplicates.next[i], own_labels[i]};
    });
    distinct_ = std::move(duplicates.distinct);
  }
  root_ = std::make_unique<Node>();
  depth_ = TreeBuilder(space, points_, distinct_, monitor).Build(distinct_, *root_);
}

}  // namespace isoclass
