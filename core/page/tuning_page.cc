#include "core/page/tuning_page.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/guarded.h"
#include "core/job/memory_meter.h"
#include "core/page/resampling_page.h"
#include "core/page/samples.h"
#include "core/pipeline/resample.h"
#include "core/pipeline/working_set.h"

namespace isoclass {
namespace {

std::string Fixed(double value) { return absl::StrFormat("%.3f", value); }

// Those that lasted to the end.
std::span<const Entry> Finalists(const Tuning& tuning) {
  const std::vector<Entry>& entries = tuning.leaderboard;
  return std::span(entries).first(std::ranges::count_if(
      entries, [&](const Entry& e) { return e.scores.size() == entries.front().scores.size(); }));
}

void AddEntries(const Tuning& tuning, std::span<const Entry> entries, Html& html) {
  Axis x{entries.front().score, entries.front().score, 4, 116};
  for (const Entry& entry : entries) {
    x.low = std::min(x.low, entry.score - entry.spread);
    x.high = std::max(x.high, entry.score + entry.spread);
  }
  html.Add("<div class='scroll'><table class='leaderboard'><tr><th>candidate</th><th>",
           NameOf(tuning.measure),
           "</th><th>spread</th><th></th><th>precision</th><th>recall</th><th>threshold</th>"
           "<th>splits</th></tr>");
  for (const Entry& entry : entries) {
    const bool wins = &entry == &tuning.leaderboard[tuning.winner];
    html.Add("<tr class='", std::string_view(wins ? "winner" : ""), "'><td>", entry.Name(),
             " <small>", wins ? std::string("winner ") : "",
             absl::StrJoin(entry.warning_codes, " "), "</small></td><td>", Fixed(entry.score),
             "</td><td>±", Fixed(entry.spread), "</td><td><svg width='120' height='10' class='c",
             entry.is_baseline() ? 7 : 0, "'><path class='line' d='M",
             x(entry.score - entry.spread), " 5H", x(entry.score + entry.spread),
             "'/><circle class='dot' cy='5' r='3.5' cx='", x(entry.score), "'/></svg></td><td>",
             Fixed(entry.precision), "</td><td>", Fixed(entry.recall), "</td><td>",
             entry.threshold ? absl::StrFormat("%.3g", *entry.threshold) : "", "</td><td>",
             entry.scores.size(), "</td></tr>");
  }
  html.Add("</table></div>");
}

void AddLeaderboard(const Tuning& tuning, Html& html) {
  html.Add(
      "<h2>Leaderboard</h2><p class='note'>Means over held-out real rows. The spread is the "
      "standard deviation between splits.</p>");
  const std::span<const Entry> finalists = Finalists(tuning);
  AddEntries(tuning, finalists, html);
  const std::span<const Entry> dropped = std::span(tuning.leaderboard).subspan(finalists.size());
  if (dropped.empty()) return;
  html.Add("<details><summary>", dropped.size(), " more, dropped after fewer splits</summary>");
  AddEntries(tuning, dropped, html);
  html.Add("</details>");
}

// A threshold does not change a curve, so there is one for each way to train.
std::vector<const Entry*> EntriesToPlot(const Tuning& tuning) {
  constexpr size_t kPipelines = 3;
  std::vector<const Entry*> plotted;
  size_t pipelines = 0;
  for (const Entry& entry : Finalists(tuning)) {
    if (entry.tuned_threshold && (entry.is_baseline() || pipelines++ < kPipelines)) {
      plotted.push_back(&entry);
    }
  }
  return plotted;
}

void AddCurves(const Tuning& tuning, Html& html) {
  const std::vector<const Entry*> plotted = EntriesToPlot(tuning);
  if (plotted.empty()) return;
  const Axis x{0, 1, 44, 510};
  const Axis y{0, 1, 264, 8};
  html.Add(
      "<h2>Precision against recall</h2><div class='pair'><figure><svg id='curves' role='img' "
      "aria-label='Precision-recall curves' viewBox='0 0 520 300'>");
  for (const double tick : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    html.Add("<path class='grid' d='M", x(tick), " ", y(0), "V", y(1), "M", x(0), " ", y(tick), "H",
             x(1), "'/><text text-anchor='middle' x='", x(tick), "' y='279'>", tick,
             "</text><text text-anchor='end' x='40' y='", y(tick) + 4, "'>", tick, "</text>");
  }
  html.Add("<text text-anchor='middle' x='", x(0.5), "' y='296'>recall</text>",
           "<text text-anchor='middle' transform='translate(9 ", y(0.5),
           ")rotate(-90)'>precision</text>");
  for (size_t i = plotted.size(); i-- > 0;) {
    html.Add("<g class='c", i, "'><polyline class='line' points='");
    for (const CurvePoint& point : plotted[i]->curve) {
      html.Add(x(point.recall), ",", y(point.precision), " ");
    }
    html.Add("'/><circle class='dot' r='4.5' cx='", x(plotted[i]->recall), "' cy='",
             y(plotted[i]->precision), "'/></g>");
  }
  html.Add(
      "</svg></figure><div><p class='note'>Each line is all the held-out rows together, at "
      "every threshold. Its dot is the mean over splits at the tuned one. Where the lines lie "
      "together, resampling only moves the threshold.</p>");
  for (size_t i = 0; i < plotted.size(); ++i) {
    html.Add("<p class='key'><svg class='c", i, "' viewBox='-4 -4 8 8'><circle class='dot' r='3'/>",
             "</svg>", plotted[i]->Training(), "</p>");
  }
  html.Add("</div></div>");
}

absl::Status AddBestPipeline(Table table, const TuneJob& job, const Tuning& tuning,
                             Monitor& monitor, const Limits& limits, Html& html) {
  const auto best = std::ranges::find_if_not(tuning.leaderboard, &Entry::is_baseline);
  if (best == tuning.leaderboard.end()) return absl::OkStatus();
  // That column chose the folds, and had no part in resampling.
  std::erase_if(table.columns, [](const Column& c) { return c.field().role == Role::kGroup; });
  // The recipes are held while their rows are made.
  size_t held = 0;
  Limits counted = limits;
  counted.reserve = [&](size_t bytes) { return limits.reserve(held = std::max(held, bytes)); };
  ISOCLASS_ASSIGN_OR_RETURN(
      const Resampling result,
      Resample(table, {.steps = best->steps, .seed = job.seed, .scale = job.scale}, monitor,
               counted));
  const size_t sampled = std::min(table.rows + result.added_rows(),
                                  kColors * kFates.size() * Samples::kMaxRowsOfAFate);
  ISOCLASS_RETURN_IF_ERROR(MemoryMeter(limits.reserve)
                               .Claim(static_cast<double>(held + (8 * table.rows) + (16 << 20)) +
                                          DatasetBytes(table, result.added_rows() + sampled),
                                      "the report's rows"));
  ISOCLASS_ASSIGN_OR_RETURN(const Output output, MakeOutput(result, Shape::kChangesOnly, monitor));
  html.Add("<h2>What the best pipeline does to the whole table</h2><p><code>", best->steps,
           "</code></p>");
  return AddResampling(table, output, html);
}

}  // namespace

absl::StatusOr<std::string> TuningPage(const Table& table, const TuneJob& job, const Tuning& tuning,
                                       Monitor& monitor, const Limits& limits) {
  Html html;
  html.Add("<p class='note'>Model ", tuning.model, "; ", tuning.validation,
           tuning.positive ? "; positive class " + Quoted(*tuning.positive) : "",
           ".</p><div class='verdict'><p>", tuning.verdict, "</p><p>Steps <code>",
           tuning.recommended().steps, "</code>");
  if (const std::optional<double> threshold = tuning.recommended().threshold) {
    html.Add(", threshold <code>", absl::StrFormat("%.6g", *threshold), "</code>");
  }
  html.Add("</p></div>");
  html.AddWarnings(tuning.warnings);
  AddLeaderboard(tuning, html);
  AddCurves(tuning, html);
  return Guarded(monitor, [&]() -> absl::StatusOr<std::string> {
    ISOCLASS_RETURN_IF_ERROR(AddBestPipeline(table, job, tuning, monitor, limits, html));
    return html.Page("Whether to resample, how, and how much");
  });
}

}  // namespace isoclass
