#include "core/page/scatter.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_format.h"
#include "core/base/matrix.h"

namespace isoclass {
namespace {

constexpr double kWidth = 520;
constexpr double kHeight = 380;

// A sample is in random order, so its start is a sample too.
std::span<const RowId> Drawn(const Samples& samples, const ClassSample& sample, Fate fate) {
  const size_t most = 1000 / samples.classes.size();
  return std::span(sample.rows[fate]).first(std::min(most, sample.rows[fate].size()));
}

Matrix CoordinatesOf(const Encoder& encoder, const Table& features, std::span<const RowId> rows) {
  const Design design = encoder.Of(features, rows);
  Matrix matrix(rows.size(), std::min(design.columns(), Samples::kMaxFeatures));
  for (size_t j = 0; j < matrix.columns(); ++j) {
    for (size_t i = 0; i < rows.size(); ++i) matrix[i][j] = design.column(j)[i];
  }
  return matrix;
}

// A few far rows would squeeze the rest into a corner.
Axis AxisFor(std::span<const double> values, double start, double end) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const size_t outliers = sorted.size() / 200;
  const double low = sorted[outliers];
  const double high = sorted[sorted.size() - 1 - outliers];
  const double margin = (high - low) / 20;
  return {low - margin, high + margin, start, end};
}

void AddMark(Fate fate, double x, double y, Html& html) {
  if (fate == kRemoved) {
    html.Add("<path class='removed' d='M", x - 2.5, " ", y - 2.5, "l5 5m0-5l-5 5'/>");
  } else if (fate == kKept) {
    html.Add("<circle class='kept' cx='", x, "' cy='", y, "' r='1.8'/>");
  } else {
    html.Add("<circle class='new' cx='", x, "' cy='", y, "' r='3'/>");
  }
}

void AddKey(const Samples& samples, Html& html) {
  constexpr std::array<std::string_view, kFates.size()> kWords = {"kept", "removed", "new"};
  html.Add("<ul class='key'>");
  for (size_t c = 0; c < samples.classes.size(); ++c) {
    for (const Fate fate : kFates) {
      if (samples.classes[c].counts[fate] == 0) continue;
      html.Add("<li><svg class='c", c, "' viewBox='-4 -4 8 8'>");
      AddMark(fate, 0, 0, html);
      html.Add("</svg>", samples.classes[c].name, ", ", kWords[fate], "</li>");
    }
  }
  html.Add("</ul>");
}

}  // namespace

void AddScatter(const Samples& samples, const Codebooks& codebooks, Html& html) {
  std::vector<RowId> real;
  for (const ClassSample& sample : samples.classes) {
    for (const Fate fate : {kKept, kRemoved}) {
      std::ranges::copy(Drawn(samples, sample, fate), std::back_inserter(real));
    }
  }
  const Encoder encoder(samples.features.Take(real), codebooks);
  html.Add("<h2>Where the rows are</h2>");
  if (encoder.columns() == 0) {
    html.Add("<p class='note'>No feature varies, so there is nothing to draw.</p>");
    return;
  }
  Matrix centred = CoordinatesOf(encoder, samples.features, real);
  centred.Centre();
  const Spectrum spectrum = Decompose(CrossProduct(centred, centred));
  // With one column, the second axis stays 0.
  Matrix plane(2, centred.columns());
  double shown = 0;
  for (size_t axis = 0; axis < std::min<size_t>(2, centred.columns()); ++axis) {
    std::ranges::copy(spectrum.axes[axis], plane[axis].begin());
    shown += spectrum.values[axis];
  }
  const auto project = [&](std::span<const RowId> rows) {
    return Product(CoordinatesOf(encoder, samples.features, rows), plane.Transposed()).Transposed();
  };
  const Matrix extent = project(real);
  const Axis x = AxisFor(extent[0], 0, kWidth);
  const Axis y = AxisFor(extent[1], kHeight, 0);

  const double variance = std::accumulate(spectrum.values.begin(), spectrum.values.end(), 0.0);
  html.Add("<p class='note'>A sample of each kind, on the two principal axes of the real rows (",
           absl::StrFormat("%.0f%%", 100 * shown / variance),
           " of their standardised variance).</p><figure><svg id='projection' role='img' "
           "aria-label='Kept, removed and new rows' viewBox='0 0 ",
           kWidth, " ", kHeight, "'><rect class='grid' width='100%' height='100%'/>");
  for (const Fate fate : {kRemoved, kNew, kKept}) {
    for (size_t c = 0; c < samples.classes.size(); ++c) {
      const std::span<const RowId> rows = Drawn(samples, samples.classes[c], fate);
      if (rows.empty()) continue;
      const Matrix points = project(rows);
      html.Add("<g class='c", c, "'>");
      for (size_t i = 0; i < rows.size(); ++i)
        AddMark(fate, x(points[0][i]), y(points[1][i]), html);
      html.Add("</g>");
    }
  }
  html.Add("</svg></figure>");
  AddKey(samples, html);
}

}  // namespace isoclass
