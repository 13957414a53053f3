// One split, made ready for many candidates. Whatever is fitted here sees its training rows only.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/memory_meter.h"
#include "core/tune/candidates.h"
#include "core/tune/splits.h"

namespace isoclass {

struct Trial {
  // Of the split's test rows, as in Predictions.
  Matrix chances;
  std::vector<std::string> warning_codes;
};

class Fold {
 public:
  // `problem` must outlive it. `seed` is for the samplers.
  static absl::StatusOr<Fold> Of(const Problem& problem, const Split& split, uint64_t seed,
                                 KnownNeighbors::Depth depth, Monitor& monitor);

  // Resamples the training rows, fits the model to the result, and predicts the test rows.
  // Thread-safe. What it claims from `memory` is free again when it returns.
  absl::StatusOr<Trial> Try(const Candidate& candidate, MemoryMeter& memory,
                            Monitor& monitor) const;

  // Upper bounds on what a fold holds, and on what a trial does while it runs.
  static double Bytes(const Problem& problem, KnownNeighbors::Depth depth);
  static double TrialBytes(const Problem& problem, const Candidate& candidate);

 private:
  Fold(const Problem& problem, const Split& split, uint64_t seed);

  Training TrainingOf(const RowMask& keep, std::span<const NewRows> added, size_t rows) const;

  const Problem& problem_;
  uint64_t seed_;
  Dataset train_;
  ClassCounts sizes_;
  Encoder encoder_;
  Design train_design_;
  Design test_design_;
  KnownNeighbors neighbors_;
};

}  // namespace isoclass
