#include "core/models/trees.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "core/base/parallel.h"

namespace isoclass {
namespace {

constexpr size_t kBins = 256;

// A value's bin is the number of these that are below it.
using Edges = std::array<double, kBins - 1>;

// Between distinct values: all of them if they are few, and otherwise about evenly many apart.
Edges EdgesOf(const Points& sample, size_t number) {
  std::vector<double> values(sample.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = sample[i].numbers[number];
  std::ranges::sort(values);
  const auto is_step = [&](RowId i) { return i > 0 && values[i - 1] < values[i]; };
  const std::vector<RowId> steps = RowsWhere(values.size(), is_step);
  Edges edges;
  edges.fill(std::numeric_limits<double>::infinity());
  size_t count = 0;
  for (size_t i = 0; i < steps.size() && count < edges.size(); ++i) {
    const bool all_fit = steps.size() - i <= edges.size() - count;
    if (all_fit || steps[i] * kBins >= (count + 1) * values.size()) {
      edges[count++] = (values[steps[i] - 1] + values[steps[i]]) / 2;
    }
  }
  return edges;
}

uint8_t BinOf(const Edges& edges, double value) {
  size_t bin = 0;
  for (size_t step = kBins / 2; step > 0; step /= 2) {
    bin += step * static_cast<size_t>(edges[bin + step - 1] < value);
  }
  return static_cast<uint8_t>(bin);
}

// Two counts in one word, so that one addition keeps both: rows, and those of the node's class.
using Tally = uint64_t;
Tally TallyOf(uint32_t all, uint32_t chosen) { return (Tally{chosen} << 32) | all; }
uint32_t All(Tally tally) { return static_cast<uint32_t>(tally); }
uint32_t Chosen(Tally tally) { return static_cast<uint32_t>(tally >> 32); }

// The sum of this over both sides is greatest where Gini's impurity is least.
double Purity(Tally tally) {
  return static_cast<double>(Chosen(tally)) * Chosen(tally) / All(tally);
}

// Stable. Returns the size of the left side.
template <typename T>
size_t Partition(std::span<T> items, T* scratch, const auto& goes_right) {
  size_t left = 0;
  size_t right = 0;
  for (const T item : items) {
    const size_t side = goes_right(item);
    items[left] = scratch[right] = item;
    left += 1 - side;
    right += side;
  }
  std::copy_n(scratch, right, items.data() + left);
  return left;
}

}  // namespace

// Each split sets the commonest class of its node against the rest, so that its cost does not grow
// with the number of classes.
class TreeData::Grower {
 public:
  Grower(const TreeData& data, const Tree& tree, const Monitor& monitor)
      : data_(data),
        monitor_(monitor),
        random_(tree.random),
        queries_(tree.queries.begin(), tree.queries.end()),
        spare_queries_(queries_.size()),
        columns_(AllRows(data.width_)) {
    std::vector<uint16_t> draws(tree.training.size(), random_ ? 0 : 1);
    for (size_t i = 0; random_ && i < draws.size(); ++i) ++draws[random_->Below(draws.size())];
    examples_.resize(draws.size());
    size_t count = 0;
    ClassId last = 0;
    for (size_t i = 0; i < draws.size(); ++i) {
      examples_[count] = {tree.training[i], data.labels_[tree.training[i]], draws[i]};
      last = std::max(last, examples_[count].label);
      count += draws[i] > 0 ? 1 : 0;
    }
    examples_.resize(count);
    spare_examples_.resize(count);
    class_sizes_.resize(last + 1);
  }

  void Run(absl::FunctionRef<void(RowId, Leafmates)> answer) {
    std::vector<Node> open = {{.examples = examples_, .queries = queries_}};
    while (!open.empty() && !monitor_.cancelled()) {
      Node node = open.back();
      open.pop_back();
      if (node.queries.empty()) continue;
      if (2 * uint64_t{Chosen(node.tally)} <= All(node.tally)) ChooseClass(node);
      const bool is_pure = Chosen(node.tally) == All(node.tally);
      if (is_pure || !FindSplit(node)) {
        AnswerAt(node, answer);
        continue;
      }
      const uint8_t* bins = data_.column(split_.column);
      const auto side = [&, bins](RowId row) { return split_.goes_right[bins[row]]; };
      const size_t examples = Partition(node.examples, spare_examples_.data(),
                                        [&](Example example) { return side(example.row); });
      const size_t queries = Partition(node.queries, spare_queries_.data(), side);
      open.push_back(
          {node.examples.first(examples), node.queries.first(queries), node.label, split_.left});
      open.push_back({node.examples.subspan(examples), node.queries.subspan(queries), node.label,
                      node.tally - split_.left});
    }
  }

 private:
  struct Example {
    RowId row;
    ClassId label;
    uint16_t weight;
  };
  struct Node {
    std::span<Example> examples;
    std::span<RowId> queries;
    ClassId label = 0;
    Tally tally = 0;
  };
  struct Split {
    double purity;
    size_t column;
    Tally left;
    std::array<uint8_t, kBins> goes_right;
  };

  // Calls `use` while class_sizes_ holds those of the node.
  void WithClassSizes(const Node& node, const auto& use) {
    for (const Example example : node.examples) class_sizes_[example.label] += example.weight;
    use();
    for (const Example example : node.examples) class_sizes_[example.label] = 0;
  }

  void ChooseClass(Node& node) {
    WithClassSizes(node, [&] {
      uint32_t all = 0;
      for (const Example example : node.examples) {
        all += example.weight;
        if (class_sizes_[example.label] > class_sizes_[node.label]) node.label = example.label;
      }
      node.tally = TallyOf(all, class_sizes_[node.label]);
    });
  }

  void AnswerAt(const Node& node, absl::FunctionRef<void(RowId, Leafmates)> answer) {
    WithClassSizes(node, [&] {
      for (const RowId row : node.queries) {
        const ClassId label = data_.labels_[row];
        answer(row, {All(node.tally), label < class_sizes_.size() ? class_sizes_[label] : 0,
                     node.label});
      }
    });
  }

  // Leaves the best in split_. Fails if the examples are all alike.
  bool FindSplit(const Node& node) {
    const size_t width = columns_.size();
    const size_t wanted = random_ ? static_cast<size_t>(std::sqrt(width)) : width;
    split_.purity = -1;
    for (size_t i = 0; i < width && (i < wanted || split_.purity < 0); ++i) {
      if (monitor_.cancelled()) return false;
      if (random_) std::swap(columns_[i], columns_[i + random_->Below(width - i)]);
      TryColumn(node, columns_[i]);
    }
    return split_.purity >= 0;
  }

  // Fills histogram_, and returns the bins that are not empty, in ascending order.
  std::span<uint8_t> CountBins(const Node& node, const uint8_t* bins) {
    for (const ClassId label = node.label; const Example example : node.examples) {
      const Tally one = TallyOf(1, static_cast<uint32_t>(example.label == label));
      histogram_[bins[example.row]] += one * example.weight;
    }
    size_t count = 0;
    if (node.examples.size() >= kBins / 4) {
      for (size_t bin = 0; bin < kBins; ++bin) {
        used_[count] = static_cast<uint8_t>(bin);
        count += histogram_[bin] != 0 ? 1 : 0;
      }
      return {used_.data(), count};
    }
    std::array<uint64_t, kBins / 64> words{};
    for (const Example example : node.examples) {
      words[bins[example.row] / 64] |= uint64_t{1} << (bins[example.row] % 64);
    }
    for (size_t i = 0; i < words.size(); ++i) {
      for (uint64_t word = words[i]; word != 0; word &= word - 1) {
        used_[count++] = static_cast<uint8_t>((64 * i) + std::countr_zero(word));
      }
    }
    return {used_.data(), count};
  }

  void TryColumn(const Node& node, size_t column) {
    const std::span<uint8_t> used = CountBins(node, data_.column(column));
    const bool is_number = column < data_.numbers_;
    if (!is_number) {
      // The best split of categories is a cut through them in the order of the class's share.
      std::ranges::sort(used, {}, [&](uint8_t bin) {
        return std::pair(static_cast<double>(Chosen(histogram_[bin])) / All(histogram_[bin]), bin);
      });
    }
    size_t cut = 0;
    Tally left = 0;
    for (size_t i = 1; i < used.size(); ++i) {
      left += std::exchange(histogram_[used[i - 1]], 0);
      if (const double purity = Purity(left) + Purity(node.tally - left); purity > split_.purity) {
        split_.purity = purity;
        split_.left = left;
        cut = i;
      }
    }
    histogram_[used.back()] = 0;
    if (cut == 0) return;
    split_.column = column;
    split_.goes_right.fill(1);
    if (is_number) {
      std::fill_n(split_.goes_right.begin(), (used[cut - 1] + used[cut] + 1) / 2, 0);
    } else {
      for (const uint8_t bin : used.first(cut)) split_.goes_right[bin] = 0;
    }
  }

  const TreeData& data_;
  const Monitor& monitor_;
  std::optional<Random> random_;
  std::vector<Example> examples_;
  std::vector<Example> spare_examples_;
  std::vector<RowId> queries_;
  std::vector<RowId> spare_queries_;
  std::vector<RowId> columns_;
  // These two are all zeros between uses.
  std::vector<uint32_t> class_sizes_;
  std::array<Tally, kBins> histogram_{};
  std::array<uint8_t, kBins> used_{};
  Split split_{};
};

TreeData::TreeData(const Metric& metric, const Dataset& data)
    : labels_(data.labels),
      numbers_(metric.weights().size()),
      width_(numbers_ + metric.code_width()),
      bins_(data.rows() * width_) {
  constexpr size_t kSampleRows = 16 * kBins;
  const size_t rows = data.rows();
  Random random;
  const Points sample = metric.Load(
      data.features, RowsWhere(rows, [&](RowId) { return random.Below(rows) < kSampleRows; }));
  std::vector<Edges> edges(numbers_);
  ParallelEach(numbers_, [&](size_t j) { edges[j] = EdgesOf(sample, j); });

  const std::vector<RowId> all = AllRows(rows);
  ParallelBlocks(rows, RowsPerTask(data.features), [&](size_t begin, size_t end) {
    const Points points = metric.Load(data.features, std::span(all).subspan(begin, end - begin));
    for (size_t j = 0; j < width_; ++j) {
      uint8_t* out = &bins_[(j * rows) + begin];
      for (size_t i = 0; i < points.size(); ++i) {
        out[i] = j < numbers_ ? BinOf(edges[j], points[i].numbers[j])
                              : static_cast<uint8_t>(points[i].codes[j - numbers_]);
      }
    }
  });
}

void TreeData::Grow(const Tree& tree, const Monitor& monitor,
                    absl::FunctionRef<void(RowId, Leafmates)> answer) const {
  Grower(*this, tree, monitor).Run(answer);
}

double TreeData::BytesFor(size_t rows) { return 24 * static_cast<double>(rows); }

}  // namespace isoclass
