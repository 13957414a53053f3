// The rows of a resampling that a page draws: some of each class and fate.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/pipeline/output.h"

namespace isoclass {

enum Fate : uint8_t { kKept, kRemoved, kNew };
inline constexpr std::array kFates = {kKept, kRemoved, kNew};

struct ClassSample {
  std::string name;
  // For each fate, how many rows have it, and a random sample of them as rows of `features`.
  std::array<size_t, kFates.size()> counts{};
  std::array<std::vector<RowId>, kFates.size()> rows;
};

struct Samples {
  // `output` is the result for `input`, of either shape.
  static absl::StatusOr<Samples> Of(const Table& input, const Output& output);

  // The most rows and columns that `features` has.
  static constexpr size_t kMaxRowsOfAFate = 4000;
  static constexpr size_t kMaxFeatures = 256;

  Table features;
  // The largest classes, largest first: as many as there are colours.
  std::vector<ClassSample> classes;
  size_t all_features = 0;
};

}  // namespace isoclass
