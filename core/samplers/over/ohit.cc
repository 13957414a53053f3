#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/models/coordinates.h"
#include "core/models/shared_neighbors.h"
#include "core/models/shrinkage.h"
#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

constexpr size_t kMaxClassRows = 50'000;

absl::StatusOr<Modes> ModesOf(Growth& growth) {
  StepContext& step = growth.step;
  const double root = std::sqrt(static_cast<double>(growth.size()));
  const auto count = [&](std::string_view name, double standard) -> absl::StatusOr<size_t> {
    if (step.arguments().OptionalNumber(name))
      return step.NeighborCount(name, growth.size() - 1, growth.label());
    return std::min(static_cast<size_t>(std::ceil(standard)), growth.size() - 1);
  };
  ISOCLASS_ASSIGN_OR_RETURN(const size_t k, count("k", 1.25 * root));
  ISOCLASS_ASSIGN_OR_RETURN(const size_t kappa, count("kappa", root));
  const NeighborSearch search({step.unscaled_metric(), growth.features()}, {}, growth.size(),
                              step.monitor());
  ISOCLASS_ASSIGN_OR_RETURN(const NeighborLists nearest, search.Nearest(AllRows(growth.size()), k));
  return FindModes(nearest, kappa, step.arguments().Number("dr_threshold"), step.monitor());
}

// The `count` of `drawn` rows whose standard normal vectors are shortest, and so likeliest.
std::vector<size_t> LikeliestDraws(const NewRows& rows, size_t first, size_t drawn, size_t count,
                                   size_t dimensions) {
  std::vector<std::pair<double, size_t>> lengths(drawn);
  ParallelBlocks(drawn, 1024, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      Random random = rows.random.Fork(first + i);
      lengths[i].second = first + i;
      for (size_t j = 0; j < dimensions; ++j) lengths[i].first += std::pow(random.Normal(), 2);
    }
  });
  std::ranges::nth_element(lengths, lengths.begin() + static_cast<ptrdiff_t>(count));
  std::vector<size_t> draws(count);
  for (size_t i = 0; i < count; ++i) draws[i] = lengths[i].second;
  std::ranges::sort(draws);
  return draws;
}

absl::Status GrowClass(Growth& growth, const Coordinates& coordinates) {
  ISOCLASS_ASSIGN_OR_RETURN(const Modes modes, ModesOf(growth));
  const size_t clusters = modes.members.size();
  const double ratio =
      growth.arguments().OptionalNumber("pool_ratio").value_or(clusters > 1 ? 1.25 : 1.1);
  const size_t matrix_cells = clusters * coordinates.size() * coordinates.size();
  ISOCLASS_RETURN_IF_ERROR(growth.step.ClaimMemory(
      ((3 * ratio * static_cast<double>(growth.rows.count)) + static_cast<double>(matrix_cells)) *
          sizeof(double),
      "its draws and covariances"));

  const std::vector<RowId> owned =
      RowsWhere(growth.size(), [&](RowId row) { return modes.owners[row] >= 0; });
  const RowsByCode by_owner(Pick(modes.owners, owned), clusters);
  const std::vector<size_t> shares = Spread(growth.rows.count, owned.size(), growth.RandomFor(0));
  std::vector<Gaussian> gaussians(clusters);
  std::vector<std::vector<RowId>> parents(clusters);
  std::vector<size_t> pool_sizes(clusters);
  std::vector<size_t> draws;
  for (size_t c = 0, first = 0; c < clusters; first += pool_sizes[c++]) {
    ISOCLASS_RETURN_IF_ERROR(growth.step.monitor().Check());
    size_t quota = 0;
    for (const RowId i : by_owner[c]) quota += shares[i];
    if (quota == 0) continue;
    ShrunkCovariance shrunk = ShrinkCovariance(coordinates.Of(growth.features(), modes.members[c]));
    gaussians[c] = {std::move(shrunk.mean), CholeskyFactor(shrunk.covariance)};
    parents[c] = Pick(owned, by_owner[c]);
    pool_sizes[c] = static_cast<size_t>(std::ceil(ratio * static_cast<double>(quota)));
    std::ranges::copy(LikeliestDraws(growth.rows, first, pool_sizes[c], quota, coordinates.size()),
                      std::back_inserter(draws));
  }

  growth.rows.draws = std::make_shared<const std::vector<size_t>>(std::move(draws));
  // It draws nothing, so that a row's normal vector is the one that was measured.
  growth.rows.origin = [parents = std::move(parents), cluster = ShareIndex(pool_sizes)](
                           size_t index, Random&) {
    const std::vector<RowId>& rows = parents[cluster.ItemOf(index)];
    return Origin{.parent = rows[index % rows.size()]};
  };
  DrawCoordinates(growth, coordinates,
                  [gaussians = std::move(gaussians), owners = modes.owners](
                      const Origin& origin, Random& random, std::span<double> out) {
                    gaussians[owners[origin.parent]].Draw(random, out);
                  });
  return absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const Coordinates coordinates(step.unscaled_metric());
  ISOCLASS_RETURN_IF_ERROR(coordinates.CheckWidth());
  ISOCLASS_RETURN_IF_ERROR(CheckTargetSizes(step, kMaxClassRows));
  return InterpolateEachClass(step, [&](Growth& growth) { return GrowClass(growth, coordinates); });
}

}  // namespace

Method methods::Ohit() {
  return {
      .name = "ohit",
      .summary =
          "For long series: finds the modes of a class, and draws from a shrunken Gaussian of "
          "each.",
      .citation = "Zhu, Lin and Liu 2020",
      .notes = absl::StrCat("Columns are never scaled, and may far outnumber the rows. Time grows "
                            "with the square of a growing class, which may have at most ",
                            kMaxClassRows,
                            " rows. Two rules are ours: outliers get no share of the new rows, and "
                            "series of mean zero shrink towards their variances alone."),
      .parameters =
          {Parameter::Integer("k",
                              "Neighbours that two rows may share; by default 1.25 times the root "
                              "of the class's size.",
                              std::nullopt, 1, 10'000),
           Parameter::Integer(
               "kappa", "Similar rows that a row's density is compared with; by default that root.",
               std::nullopt, 1, 10'000),
           Parameter::Number("dr_threshold", "The ratio of densities from which a row is a core.",
                             0.9, 0, 100),
           Parameter::Number("pool_ratio",
                             "Draws for each row kept, the likeliest staying; by default 1.25, or "
                             "1.1 with one mode.",
                             std::nullopt, 1, 100)},
      .reads_only_targets = true,
      .working_copies = 6,
      .division = {.way = Way::kGrow},
      .run = Run};
}

}  // namespace isoclass
