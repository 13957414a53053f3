#include "core/page/distributions.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "absl/strings/str_format.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

constexpr double kWidth = 220;
constexpr double kHeight = 70;
constexpr size_t kBins = 24;
constexpr size_t kCategories = 6;

// Rows of the samples' features, each standing for `weight` of its side.
struct Part {
  std::span<const RowId> rows;
  double weight;
};
// The real rows, and those that they are compared with.
using Sides = std::array<std::vector<Part>, 2>;

std::vector<Part> PartsOf(const ClassSample& sample, std::initializer_list<Fate> fates) {
  double all = 0;
  for (const Fate fate : fates) all += static_cast<double>(sample.counts[fate]);
  std::vector<Part> parts;
  for (const Fate fate : fates) {
    if (sample.counts[fate] == 0) continue;
    const auto share = static_cast<double>(sample.counts[fate]) / all;
    parts.push_back({sample.rows[fate], share / static_cast<double>(sample.rows[fate].size())});
  }
  return parts;
}

// Each side's share of rows in each bin. `bin_of` has an entry a row, which is `bins` for none.
using Shares = std::array<std::vector<double>, 2>;
Shares SharesOf(const Sides& sides, std::span<const int32_t> bin_of, size_t bins) {
  Shares shares;
  for (size_t side = 0; side < sides.size(); ++side) {
    shares[side].resize(bins + 1);
    for (const Part& part : sides[side]) {
      for (const RowId row : part.rows) shares[side][bin_of[row]] += part.weight;
    }
    shares[side].pop_back();
  }
  return shares;
}

// The real side as an area, and the other as its outline.
void AddBars(const Shares& shares, size_t color, Html& html) {
  const double most = std::max(std::ranges::max(shares[0]), std::ranges::max(shares[1]));
  const Axis x{0, static_cast<double>(shares[0].size()), 1, kWidth - 1};
  const Axis y{0, std::max(most, 1e-9), kHeight, 2};
  for (size_t side = 0; side < shares.size(); ++side) {
    html.Add("<path class='", std::string_view(side == 0 ? "area" : "line"), " c", color,
             "' d='M1 ", kHeight);
    for (size_t bin = 0; bin < shares[side].size(); ++bin) {
      html.Add("V", y(shares[side][bin]), "H", x(static_cast<double>(bin + 1)));
    }
    html.Add("V", kHeight, "'/>");
  }
}

void AddLabel(double x, std::string_view anchor, std::string_view text, Html& html) {
  html.Add("<text x='", x, "' y='", kHeight + 13, "' text-anchor='", anchor, "'>", text, "</text>");
}

void AddNumbers(const Column& column, size_t rows, const Sides& sides, size_t color, Html& html) {
  std::vector<double> values(rows, std::nan(""));
  // The outermost bins also hold the few values of each side that lie beyond them.
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  bool integers = true;
  for (const std::vector<Part>& side : sides) {
    std::vector<double> sorted;
    for (const Part& part : side) {
      for (const RowId row : part.rows) {
        if (column.IsNull(row)) continue;
        values[row] = column.Visit([&](auto cells) { return static_cast<double>(cells[row]); });
        if (std::isfinite(values[row])) sorted.push_back(values[row]);
        integers = integers && std::trunc(values[row]) == values[row];
      }
    }
    if (sorted.empty()) continue;
    std::ranges::sort(sorted);
    low = std::min(low, sorted[sorted.size() / 100]);
    high = std::max(high, sorted[sorted.size() - 1 - (sorted.size() / 100)]);
  }
  if (low > high) {
    AddLabel(0, "start", "no values", html);
    return;
  }
  const bool few_integers = integers && high - low < kBins;
  const size_t bins = few_integers ? static_cast<size_t>(high - low) + 1 : kBins;
  // Halved, so that the range cannot overflow.
  const Axis place{low / 2, high / 2, 0, static_cast<double>(bins)};
  std::vector<int32_t> bin_of(rows, static_cast<int32_t>(bins));
  for (size_t row = 0; row < rows; ++row) {
    if (!std::isfinite(values[row])) continue;
    const double inside = std::clamp(values[row], low, high);
    bin_of[row] = static_cast<int32_t>(std::min(place(inside / 2), place.end - 1));
  }
  AddBars(SharesOf(sides, bin_of, bins), color, html);
  AddLabel(0, "start", absl::StrFormat("%.4g", low), html);
  AddLabel(kWidth, "end", absl::StrFormat("%.4g", high), html);
}

void AddCategories(const Column& column, size_t rows, const Codebook& codebook, const Sides& sides,
                   size_t color, Html& html) {
  const Shares all = SharesOf(sides, codebook.EncodeAll<int32_t>(column, rows), codebook.size());
  const auto both = [&](RowId code) { return all[0][code] + all[1][code]; };
  std::vector<RowId> codes = RowsWhere(codebook.size(), [&](RowId code) { return both(code) > 0; });
  std::ranges::stable_sort(codes, std::greater(), both);
  codes.resize(std::min(codes.size(), kCategories));
  AddBars({Pick(all[0], codes), Pick(all[1], codes)}, color, html);
  const double width = kWidth / static_cast<double>(codes.size());
  for (size_t i = 0; i < codes.size(); ++i) {
    const RowId row = codebook.FirstRow(codes[i]);
    const std::string name = column.IsNull(row) ? "null" : column.Text(row);
    html.Add("<g><title>", Quoted(name), "</title>");
    AddLabel((static_cast<double>(i) + 0.5) * width, "middle",
             Utf8Prefix(name, static_cast<size_t>(width / 7)), html);
    html.Add("</g>");
  }
}

}  // namespace

void AddDistributions(const Samples& samples, const Codebooks& codebooks, Html& html) {
  const auto changed = std::ranges::max_element(samples.classes, {}, [](const ClassSample& sample) {
    return std::pair(sample.counts[kNew], sample.counts[kRemoved]);
  });
  const bool grew = changed->counts[kNew] > 0;
  const Table& features = samples.features;
  if (features.columns.empty() || (!grew && changed->counts[kRemoved] == 0)) return;
  const Sides sides = {PartsOf(*changed, {kKept, kRemoved}),
                       PartsOf(*changed, {grew ? kNew : kKept})};
  const std::string_view other = grew ? "new" : "kept";
  html.Add("<h2>Real against ", other, " rows of class ", Quoted(changed->name),
           "</h2><p class='note'>The shaded area is the real rows, and the line is the ", other,
           " ones. A column of categories shows its commonest.");
  if (features.columns.size() < samples.all_features) {
    html.Add(" The pictures use the first ", features.columns.size(), " of ", samples.all_features,
             " features.");
  }
  html.Add("</p><div class='many' id='distributions'>");
  const size_t color = changed - samples.classes.begin();
  for (size_t j = 0; j < features.columns.size(); ++j) {
    const Column& column = features.columns[j];
    html.Add("<figure><figcaption>", Utf8Prefix(column.name(), 200),
             "</figcaption><svg viewBox='0 0 ", kWidth, " ", kHeight + 16, "'>");
    if (codebooks[j] != nullptr) {
      AddCategories(column, features.rows, *codebooks[j], sides, color, html);
    } else {
      AddNumbers(column, features.rows, sides, color, html);
    }
    html.Add("</svg></figure>");
  }
  html.Add("</div>");
}

}  // namespace isoclass
