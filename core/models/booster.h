// A fitted LightGBM model. It uses one thread, so that it is repeatable; run several side by side.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/models/design.h"

namespace isoclass {

class Booster {
 public:
  // The most rows that the bins of a column are chosen from.
  static constexpr size_t kSampleRows = 20'000;

  // The examples must have no OnlyChance. `parameters` are LightGBM's, as text. Cancellation is
  // seen between rounds.
  static absl::StatusOr<Booster> Fit(const Examples& examples, std::string_view parameters,
                                     size_t rounds, const Monitor& monitor);

  absl::StatusOr<std::vector<double>> Predict(const Design& queries, const Monitor& monitor) const;

 private:
  using Handle = std::unique_ptr<void, int (*)(void*)>;

  static absl::StatusOr<Handle> Bin(const Design& design, const std::string& parameters);
  static absl::StatusOr<Handle> BinInBlocks(const Design& design, const std::string& parameters,
                                            const Monitor& monitor);

  Booster(Handle dataset, Handle booster)
      : dataset_(std::move(dataset)), booster_(std::move(booster)) {}

  Handle dataset_;
  Handle booster_;
};

}  // namespace isoclass
