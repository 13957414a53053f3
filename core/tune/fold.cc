#include "core/tune/fold.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/job/memory_share.h"
#include "core/models/weights.h"
#include "core/pipeline/chain.h"
#include "core/pipeline/working_set.h"

namespace isoclass {

Fold::Fold(const Problem& problem, const Split& split, uint64_t seed)
    : problem_(problem),
      seed_(seed),
      train_{.features = problem.input.data.features.Take(split.train),
             .labels = Pick(problem.input.data.labels, split.train)},
      sizes_(CountClasses(train_.labels, {}, problem.input.sizes.size())),
      encoder_(train_.features, problem.codebooks),
      train_design_(encoder_.Of(train_.features, AllRows(train_.rows()))),
      test_design_(encoder_.Of(problem.input.data.features, split.test)) {}

absl::StatusOr<Fold> Fold::Of(const Problem& problem, const Split& split, uint64_t seed,
                              KnownNeighbors::Depth depth, Monitor& monitor) {
  Fold fold(problem, split, seed);
  ISOCLASS_ASSIGN_OR_RETURN(fold.neighbors_, KnownNeighbors::Of(fold.train_, fold.sizes_,
                                                                problem.job.scale, depth, monitor));
  return fold;
}

absl::StatusOr<Trial> Fold::Try(const Candidate& candidate, MemoryMeter& memory,
                                Monitor& monitor) const {
  MemoryShare share(memory, "a trial");
  RowMask keep(train_.rows(), 1);
  ChainResult resampled;
  if (!candidate.is_baseline()) {
    const ChainOptions options{.job = {.seed = seed_, .scale = problem_.job.scale},
                               .plan = candidate.plan,
                               .limits = problem_.limits,
                               .memory = share.meter(),
                               .known_neighbors = &neighbors_};
    std::ranges::fill(keep, 0);
    ISOCLASS_ASSIGN_OR_RETURN(resampled,
                              RunChain(train_, problem_.input.classes, options, monitor, keep));
  }
  const size_t rows = candidate.is_baseline() ? train_.rows() : Total(resampled.report.after());
  ISOCLASS_RETURN_IF_ERROR(share.meter().Claim(ModelBytes(problem_.model, rows, encoder_.columns()),
                                               absl::StrCat("a model of ", rows, " rows")));
  Training training = TrainingOf(keep, resampled.added, rows);
  if (candidate.class_weights) {
    ISOCLASS_ASSIGN_OR_RETURN(Weights weights, WeightsOf(sizes_));
    training.weights = std::move(weights.classes);
  }
  Trial trial;
  ISOCLASS_ASSIGN_OR_RETURN(
      trial.chances, FitAndPredict(problem_.model, std::move(training), test_design_, monitor));
  for (Warning& warning : resampled.report.warnings) {
    trial.warning_codes.push_back(std::move(warning.code));
  }
  return trial;
}

Training Fold::TrainingOf(const RowMask& keep, std::span<const NewRows> added, size_t rows) const {
  const std::vector<RowId> kept = RowsIn(keep);
  Training training{.design = train_design_.Take(kept, rows - kept.size()),
                    .labels = Pick(train_.labels, kept),
                    .weights = std::vector<double>(sizes_.size(), 1),
                    .positive = problem_.positive};
  training.labels.resize(rows);
  size_t at = kept.size();
  for (const NewRows& part : added) {
    // A block at a time, so that the new rows are only ever held as the design.
    ParallelBlocks(part.count, RowsPerTask(train_.features), [&](size_t begin, size_t end) {
      Table block = part.pool->features.AllocateLike(end - begin);
      Lineage lineage;
      lineage.Resize(block.rows);
      part.Write(begin, block.rows, block, lineage, 0);
      encoder_.Write(block, AllRows(block.rows), training.design, at + begin);
      std::ranges::copy(Pick(train_.labels, lineage.parent), &training.labels[at + begin]);
    });
    at += part.count;
  }
  return training;
}

double Fold::Bytes(const Problem& problem, KnownNeighbors::Depth depth) {
  const LabelledTable& input = problem.input;
  const size_t rows = input.data.rows();
  const size_t listed = rows - std::ranges::max(input.sizes);
  const size_t design = rows * (problem.most_columns + 1) * sizeof(float);
  const size_t lists = listed * (depth.own + (2 * depth.any)) * sizeof(RowId);
  return DatasetBytes(input.data.features, rows) + (1.125 * static_cast<double>(design + lists));
}

double Fold::TrialBytes(const Problem& problem, const Candidate& candidate) {
  const LabelledTable& input = problem.input;
  const bool grows = std::ranges::any_of(candidate.plan, [](const PlannedStep& step) {
    return step.method->direction == Direction::kOver;
  });
  // A strategy that asks for more than full balance claims the rest when it comes to it.
  const size_t rows =
      grows ? input.sizes.size() * std::ranges::max(input.sizes) : input.data.rows();
  return WorkingSet(candidate.plan, input.data.features, input.classes, input.sizes) +
         ModelBytes(problem.model, rows, problem.most_columns);
}

}  // namespace isoclass
