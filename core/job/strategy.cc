#include "core/job/strategy.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/functional/overload.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

absl::Status ValidateName(NamedStrategy name, Direction direction) {
  if (name == NamedStrategy::kMajority && direction == Direction::kOver) {
    return Invalid("'majority' does not apply to an over-sampler");
  }
  if (name == NamedStrategy::kMinority && direction != Direction::kOver) {
    return Invalid("'minority' applies only to over-samplers");
  }
  return absl::OkStatus();
}

absl::Status ValidateSizes(const ClassSizes& sizes) {
  for (const auto& [label, size] : sizes) {
    if (size < 0 || std::cmp_greater(size, kMaxRows)) {
      return Invalid("the size of class ", Quoted(label), " must be from 0 to ", kMaxRows, ", not ",
                     size);
    }
  }
  return absl::OkStatus();
}

std::vector<ClassId> PresentClasses(std::span<const size_t> sizes) {
  std::vector<ClassId> present;
  for (size_t c = 0; c < sizes.size(); ++c) {
    if (sizes[c] > 0) present.push_back(static_cast<ClassId>(c));
  }
  return present;
}

class Resolver {
 public:
  Resolver(Direction direction, const Classes& classes, std::span<const size_t> sizes,
           std::span<const size_t> original_sizes)
      : direction_(direction),
        classes_(classes),
        sizes_(sizes),
        present_(PresentClasses(sizes)),
        minority_(MinorityOf(sizes, original_sizes)),
        majority_(MajorityOf(sizes, original_sizes)) {}

  absl::StatusOr<Targets> operator()(NamedStrategy name) const {
    if (name == NamedStrategy::kAuto) {
      name = direction_ == Direction::kOver ? NamedStrategy::kNotMajority
                                            : NamedStrategy::kNotMinority;
    }
    Targets targets;
    for (const ClassId c : present_) {
      if (Selects(name, c)) {
        targets.classes.push_back({c, BalancedSize(c)});
      } else if (name == NamedStrategy::kMinority && sizes_[c] == sizes_[minority_] &&
                 sizes_[c] < sizes_[majority_] && !targets.tied_with_minority) {
        targets.tied_with_minority = c;
      }
    }
    return targets;
  }

  // The formulas are imbalanced-learn's to the last bit: 100 * 0.29 is 28.999..., so 28.
  absl::StatusOr<Targets> operator()(Ratio ratio) const {
    const bool over = direction_ == Direction::kOver;
    const double wanted = std::trunc(over ? static_cast<double>(sizes_[majority_]) * ratio
                                          : static_cast<double>(sizes_[minority_]) / ratio);
    Targets targets;
    for (const ClassId c : present_) {
      const auto size = static_cast<double>(sizes_[c]);
      if (over ? size < wanted : size > wanted) {
        targets.classes.push_back({c, static_cast<size_t>(wanted)});
      }
    }
    return targets;
  }

  absl::StatusOr<Targets> operator()(const ClassSizes& wanted) const {
    Targets targets;
    for (const auto& [label, signed_size] : wanted) {
      const std::optional<ClassId> c = FindPresent(label, targets);
      if (!c) continue;
      const auto size = static_cast<size_t>(signed_size);
      const bool over = direction_ == Direction::kOver;
      if (over ? size < sizes_[*c] : size > sizes_[*c]) {
        return Invalid("class ", Quoted(label), " has ", sizes_[*c], " rows, so an ",
                       over ? "over" : "under", "-sampler cannot bring it to ", size);
      }
      targets.classes.push_back({*c, size});
    }
    return InLabelOrder(std::move(targets));
  }

  absl::StatusOr<Targets> operator()(const ClassList& labels) const {
    Targets targets;
    for (const std::string& label : labels) {
      if (const auto c = FindPresent(label, targets)) targets.classes.push_back({*c, sizes_[*c]});
    }
    return InLabelOrder(std::move(targets));
  }

 private:
  bool Selects(NamedStrategy name, ClassId c) const {
    if (name == NamedStrategy::kMinority) return c == minority_;
    if (name == NamedStrategy::kMajority) return c == majority_;
    if (name == NamedStrategy::kNotMinority) return c != minority_;
    if (name == NamedStrategy::kNotMajority) return c != majority_;
    return true;
  }

  size_t BalancedSize(ClassId c) const {
    if (direction_ == Direction::kClean) return sizes_[c];
    return sizes_[direction_ == Direction::kOver ? majority_ : minority_];
  }

  std::optional<ClassId> FindPresent(const std::string& label, Targets& targets) const {
    const absl::StatusOr<ClassId> c = classes_.Find(label);
    if (c.ok() && sizes_[*c] > 0) return *c;
    targets.absent.push_back(label);
    return std::nullopt;
  }

  absl::StatusOr<Targets> InLabelOrder(Targets targets) const {
    std::ranges::sort(targets.classes, {}, &Target::label);
    const auto twice = std::ranges::adjacent_find(targets.classes, {}, &Target::label);
    if (twice != targets.classes.end()) {
      return Invalid("class ", Quoted(classes_.names()[twice->label]), " is named twice");
    }
    return targets;
  }

  Direction direction_;
  const Classes& classes_;
  std::span<const size_t> sizes_;
  std::vector<ClassId> present_;
  ClassId minority_;
  ClassId majority_;
};

}  // namespace

// Both searches return the first of equals, which is the lowest label.
ClassId MinorityOf(std::span<const size_t> sizes, std::span<const size_t> original_sizes) {
  return std::ranges::min(PresentClasses(sizes), {},
                          [&](ClassId c) { return std::pair(sizes[c], original_sizes[c]); });
}

ClassId MajorityOf(std::span<const size_t> sizes, std::span<const size_t> original_sizes) {
  return std::ranges::max(PresentClasses(sizes), {},
                          [&](ClassId c) { return std::pair(sizes[c], original_sizes[c]); });
}

absl::StatusOr<NamedStrategy> ParseNamedStrategy(std::string_view name) {
  // In the order of the enum.
  const std::array<std::string, 6> names = {"auto",         "minority",     "majority",
                                            "not minority", "not majority", "all"};
  const auto* found = std::ranges::find(names, absl::StrReplaceAll(name, {{"_", " "}}));
  if (found == names.end()) {
    return Invalid("there is no strategy ", Quoted(name), SuggestNearest(name, names));
  }
  return static_cast<NamedStrategy>(found - names.begin());
}

absl::Status ValidateStrategy(const Strategy& strategy, Direction direction) {
  const bool cleans = direction == Direction::kClean;
  const auto no_size = [] {
    return Invalid("a cleaner has no target size; give a name such as 'all', or a list of labels");
  };
  return std::visit(
      absl::Overload{
          [&](NamedStrategy name) { return ValidateName(name, direction); },
          [&](Ratio ratio) {
            if (cleans) return no_size();
            if (ratio > 0 && ratio <= 1) return absl::OkStatus();
            return Invalid("a ratio must be above 0 and at most 1, not ", ShortestText(ratio));
          },
          [&](const ClassSizes& sizes) { return cleans ? no_size() : ValidateSizes(sizes); },
          [&](const ClassList&) {
            if (cleans) return absl::OkStatus();
            return Invalid("a list of labels applies only to cleaners; give {label: size}");
          }},
      strategy);
}

ClassList LabelsIn(const Strategy& strategy) {
  if (const auto* list = std::get_if<ClassList>(&strategy)) return *list;
  ClassList labels;
  if (const auto* sizes = std::get_if<ClassSizes>(&strategy)) {
    for (const auto& [label, size] : *sizes) labels.push_back(label);
  }
  return labels;
}

absl::StatusOr<Targets> ResolveStrategy(const Strategy& strategy, Direction direction,
                                        const Classes& classes, std::span<const size_t> sizes,
                                        std::span<const size_t> original_sizes) {
  return std::visit(Resolver(direction, classes, sizes, original_sizes), strategy);
}

}  // namespace isoclass
