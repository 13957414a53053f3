#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/job/warning.h"
#include "core/models/coordinates.h"
#include "core/neighbors/reference_search.h"
#include "core/samplers/methods.h"
#include "core/samplers/over/modelling.h"
#include "core/samplers/over/oversampling.h"

namespace isoclass {
namespace {

// The class's covariance, with its unreliable small eigenvalues replaced by a smooth decay, but no
// more than all the rows vary along that axis.
Gaussian RegularisedGaussian(Matrix members, const Matrix& total_covariance, double floor) {
  Gaussian gaussian{.mean = members.Centre()};
  Spectrum spectrum =
      Decompose(CrossProduct(members, members).Scale(1 / static_cast<double>(members.rows() - 1)));
  std::vector<double>& values = spectrum.values;
  size_t reliable = 0;
  while (reliable + 1 < values.size() && values[reliable] > floor) ++reliable;
  if (reliable > 0 && values[0] > values[reliable]) {
    const auto m = static_cast<double>(reliable + 1);
    const double drop = values[0] - values[reliable];
    const double alpha = values[0] / drop * values[reliable] * (m - 1);
    const double beta = ((m * values[reliable]) - values[0]) / drop;
    const Matrix stretched = Product(spectrum.axes, total_covariance);
    for (size_t j = reliable; j < values.size(); ++j) {
      values[j] = std::max(0.0, std::min(alpha / (static_cast<double>(j + 1) + beta),
                                         Dot(stretched[j], spectrum.axes[j])));
    }
  }
  for (size_t j = 0; j < values.size(); ++j) {
    for (double& value : spectrum.axes[j]) value *= std::sqrt(values[j]);
  }
  gaussian.factor = std::move(spectrum.axes);
  return gaussian;
}

// Accepts a candidate that is nearer to the class than to y, its nearest row of another class, and
// whose distance from y is within the range of the class's own distances from y.
class Judge {
 public:
  explicit Judge(Growth& growth)
      : metric_(growth.step.unscaled_metric()),
        members_(metric_.Load(growth.features(), AllRows(growth.size()))),
        others_(metric_.Load(growth.step.data().features, growth.step.RowsNotOf(growth.label()))),
        in_class_({metric_, members_}, {}, growth.rows.count, growth.step.monitor()),
        in_others_({metric_, others_}, {}, growth.rows.count, growth.step.monitor()) {}

  absl::StatusOr<RowMask> operator()(const Table& candidates) const {
    const std::vector<RowId> all = AllRows(candidates.rows);
    const Points points = metric_.Load(candidates, all);
    // Most refusals are found quickly: any other class within the distance to the class will do.
    ISOCLASS_ASSIGN_OR_RETURN(const Matches own, in_class_.Nearest(points, 1));
    std::vector<double> limits;
    for (const Match& match : own.all) limits.push_back(match.distance);
    ISOCLASS_ASSIGN_OR_RETURN(
        const Matches nearer,
        in_others_.Nearest(points, {.queries = all, .limits = limits, .any_will_do = true}));
    const std::vector<RowId> passing =
        RowsWhere(all.size(), [&](RowId i) { return nearer.all[i].row == kNoRow; });

    ISOCLASS_ASSIGN_OR_RETURN(const Matches rivals,
                              in_others_.Nearest(points, {.queries = passing}));
    std::vector<RowId> rival_rows;
    limits.clear();
    for (const Match& rival : rivals.all) {
      rival_rows.push_back(rival.row);
      limits.push_back(rival.distance);
    }
    ISOCLASS_ASSIGN_OR_RETURN(
        const Matches within,
        in_class_.Nearest(others_, {.queries = rival_rows, .limits = limits, .any_will_do = true}));
    RowMask accepted(all.size());
    for (size_t i = 0; i < passing.size(); ++i) {
      accepted[passing[i]] = within.all[i].row != kNoRow && HasMemberBeyond(rivals.all[i]) ? 1 : 0;
    }
    return accepted;
  }

 private:
  bool HasMemberBeyond(Match rival) const {
    for (size_t i = 0; i < members_.size(); ++i) {
      if (metric_.Between(others_[rival.row], members_[i]) >= rival.distance) return true;
    }
    return false;
  }

  const Metric& metric_;
  Points members_;
  Points others_;
  ReferenceSearch in_class_;
  ReferenceSearch in_others_;
};

absl::Status DrawAdaptively(Growth& growth) {
  StepContext& step = growth.step;
  const Metric& metric = step.unscaled_metric();
  ISOCLASS_ASSIGN_OR_RETURN(
      const size_t m, step.NeighborCount("m_neighbors", step.data().rows() - 1, growth.label()));
  const NeighborSearch search({metric, step.data().features}, step.data().labels, growth.size(),
                              step.monitor());
  ISOCLASS_ASSIGN_OR_RETURN(std::vector<uint32_t> foreign,
                            search.CountForeign(step.RowsOf(growth.label()), m));
  if (std::ranges::max(foreign) == 0) std::ranges::fill(foreign, 1);
  ISOCLASS_RETURN_IF_ERROR(DrawAdasyn(growth, "k_neighbors", foreign, &metric));
  FillBoxes(growth);
  return absl::OkStatus();
}

absl::Status GrowClass(Growth& growth, const Coordinates& coordinates,
                       const Matrix& total_covariance) {
  const size_t count = growth.rows.count;
  const auto gaussian_rows = static_cast<size_t>(
      std::ceil(growth.arguments().Number("espo_share") * static_cast<double>(count)));
  if (gaussian_rows > 0) {
    growth.rows.count = gaussian_rows;
    DrawCopies(growth);
    DrawCoordinates(
        growth, coordinates,
        [gaussian = RegularisedGaussian(coordinates.Of(growth.features()), total_covariance,
                                        growth.arguments().Number("eigen_floor"))](
            const Origin&, Random& random, std::span<double> out) { gaussian.Draw(random, out); });
    const Judge judge(growth);
    ISOCLASS_RETURN_IF_ERROR(KeepAccepted(growth, 100 * gaussian_rows, judge));
    if (const size_t shortfall = growth.rows.count; shortfall > 0) {
      ISOCLASS_RETURN_IF_ERROR(growth.step.Warn(
          warning_code::kNoEligibleRows, growth.label(),
          absl::StrCat("has too few Gaussian draws that are accepted, so interpolation makes ",
                       shortfall, " more rows")));
    }
    growth.rows.count += count - gaussian_rows;
  }
  return growth.rows.count > 0 ? DrawAdaptively(growth) : absl::OkStatus();
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  const Coordinates coordinates(step.unscaled_metric());
  ISOCLASS_RETURN_IF_ERROR(coordinates.CheckWidth());
  Matrix all = coordinates.Of(step.data().features);
  all.Centre();
  all = CrossProduct(all, all).Scale(1 / static_cast<double>(all.rows() - 1));
  return InterpolateEachClass(step,
                              [&](Growth& growth) { return GrowClass(growth, coordinates, all); });
}

}  // namespace

Method methods::Inos() {
  return {
      .name = "inos",
      .summary =
          "For series: draws mostly from a regularised Gaussian of the class, and the rest as "
          "adasyn does.",
      .citation = "Cao, Li, Woon and Ng 2013",
      .notes =
          "Columns are never scaled, and the floor assumes that they are of about unit size. "
          "Giving up on the Gaussian after 100 draws a row, with a warning, is ours.",
      .parameters = {Parameter::Number("espo_share",
                                       "The share of the new rows that come from the Gaussian.",
                                       0.8, 0, 1),
                     KNeighborsParameter(),
                     Parameter::Neighbors("m_neighbors",
                                          "Nearest rows that weight a row for interpolation.", 15),
                     Parameter::Number("eigen_floor", "Eigenvalues up to this count as unreliable.",
                                       0.005, 0, 1e100)},
      .working_copies = 6,
      .run = Run};
}

}  // namespace isoclass
