#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/coordinates.h"
#include "core/models/support_vectors.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/oversampling.h"
#include "core/samplers/over/surroundings.h"

namespace isoclass {
namespace {

// scikit-learn's gamma="scale": 1 / (columns x the variance of all cells taken together).
double GammaFor(const Metric& metric, const Matrix& centred, Scale scale) {
  const auto columns = static_cast<double>(centred.columns());
  double scatter = Dot(centred.values(), centred.values()) / static_cast<double>(centred.rows());
  if (scale == Scale::kNone) {
    // Unscaled columns are not centred either, so the spread of their means counts.
    double mean = 0;
    for (const auto& column : metric.numeric_columns()) mean += column.mean / columns;
    for (const auto& column : metric.numeric_columns())
      scatter += (column.mean - mean) * (column.mean - mean);
  }
  return std::isnormal(scatter) ? 1 / scatter : 1;
}

GaussianKernel KernelOf(StepContext& step) {
  const Matrix rows = Coordinates(step.metric()).Of(step.data().features);
  return {rows, GammaFor(step.metric(), rows, step.scale())};
}

// Marks the support vectors of every pair of classes that has a targeted one.
absl::StatusOr<RowMask> FindSupport(StepContext& step) {
  const GaussianKernel kernel = KernelOf(step);
  std::vector<std::pair<ClassId, ClassId>> pairs;
  for (const Target& target : step.targets()) {
    for (ClassId other = 0; other < step.classes().size(); ++other) {
      const bool done = other <= target.label &&
                        std::ranges::binary_search(step.targets(), other, {}, &Target::label);
      if (done || step.RowsOf(other).empty()) continue;
      const bool rarer = step.SizeOf(target.label) <= step.SizeOf(other);
      pairs.push_back(rarer ? std::pair(target.label, other) : std::pair(other, target.label));
    }
  }
  const size_t rows = step.data().rows();
  // Each is parallel by itself, so a few at a time keep the threads busy.
  const size_t at_once = std::min(pairs.size(), ThreadCount());
  ISOCLASS_RETURN_IF_ERROR(step.ClaimMemory(
      SupportVectorBytes(kernel, rows) * static_cast<double>(at_once), "its kernel matrices"));
  RowMask is_support(rows);
  for (size_t first = 0; first < pairs.size(); first += at_once) {
    std::vector<std::vector<RowId>> found(std::min(at_once, pairs.size() - first));
    ParallelEach(found.size(), [&](size_t i) {
      const auto [rare, common] = pairs[first + i];
      found[i] = SupportVectors(kernel, step.RowsOf(rare), step.RowsOf(common));
    });
    for (const RowId row : found | std::views::join) is_support[row] = 1;
  }
  return is_support;
}

// Beta(10, 10) is the law of the tenth least of nineteen uniform draws.
double DrawBeta(Random random) {
  std::array<double, 19> draws{};
  for (double& draw : draws) draw = random.Uniform();
  std::ranges::nth_element(draws, draws.begin() + 9);
  return draws[9];
}

absl::Status GrowClass(Growth& growth, const Surroundings& surroundings,
                       const RowMask& is_support) {
  const std::span<const RowId> rows = growth.step.RowsOf(growth.label());
  std::vector<RowId> bases;
  const auto add = [&](Exposure exposure) {
    for (const RowId row : surroundings.RowsWith(exposure, growth.label())) {
      if (is_support[rows[row]] != 0) bases.push_back(row);
    }
    return bases.size();
  };
  const size_t in_danger = add(Exposure::kDanger);
  const size_t safe = add(Exposure::kSafe) - in_danger;
  if (bases.empty())
    return FallBackToSmote(growth, "k_neighbors", "has only noise for support vectors");

  const size_t count = growth.rows.count;
  auto inward = static_cast<size_t>(DrawBeta(growth.RandomFor(0)) * static_cast<double>(count + 1));
  if (in_danger == 0 || safe == 0) inward = safe == 0 ? count : 0;
  ISOCLASS_ASSIGN_OR_RETURN(const SegmentsPtr segments,
                            OwnSegments(growth, "k_neighbors", std::move(bases)));
  growth.rows.origin = [=, out_step = growth.arguments().Number("out_step")](size_t index,
                                                                             Random& random) {
    if (index < inward) return segments->Draw(random.Below(in_danger), random);
    Origin origin = segments->Draw(in_danger + random.Below(safe), random);
    origin.gap *= -out_step;
    return origin;
  };
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  ISOCLASS_ASSIGN_OR_RETURN(const RowMask is_support, FindSupport(step));
  return InterpolateBySurroundings(step, "m_neighbors",
                                   [&](Growth& growth, const Surroundings& surroundings) {
                                     return GrowClass(growth, surroundings, is_support);
                                   });
}

}  // namespace

Method methods::SvmSmote() {
  return {.name = "svm_smote",
          .summary =
              "SMOTE from an SVM's support vectors: inwards on the border, and outwards where it "
              "is safe.",
          .citation = "Nguyen, Cooper and Kamei 2011",
          .notes =
              "The SVM has a Gaussian kernel and C = 1, and sees the numeric features; its time "
              "grows with the square of the rows near the border. If only one kind of vector "
              "exists it makes all the rows, where imbalanced-learn loses the other's share.",
          .parameters = {KNeighborsParameter(), MNeighborsParameter(),
                         Parameter::Number("out_step",
                                           "How far a safe vector may step away from its partner.",
                                           0.5, 0, 100)},
          .run = Run};
}

}  // namespace isoclass
