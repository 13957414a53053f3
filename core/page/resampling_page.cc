#include "core/page/resampling_page.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/page/distributions.h"
#include "core/page/scatter.h"

namespace isoclass {
namespace {

constexpr size_t kMostClasses = 40;

void AddCounts(const Report& report, const Samples& samples, Html& html) {
  std::vector<const ClassCounts*> stages = {&report.before()};
  html.Add(
      "<h2>Rows in each class</h2><div class='scroll'><table id='counts'><tr><th>class</th>"
      "<th>input</th>");
  for (const StepReport& step : report.steps) {
    stages.push_back(&step.after);
    html.Add("<th>after ", step.method, "</th>");
  }
  size_t most = 1;
  for (const ClassCounts* counts : stages) most = std::max(most, std::ranges::max(*counts));
  const Axis pixels{0, static_cast<double>(most), 0, 90};
  for (size_t c = 0; c < std::min(report.classes.size(), kMostClasses); ++c) {
    const size_t color = std::ranges::find(samples.classes, report.classes[c], &ClassSample::name) -
                         samples.classes.begin();
    html.Add("</tr><tr><td>", report.classes[c], "</td>");
    for (const ClassCounts* counts : stages) {
      html.Add("<td>", WithCommas((*counts)[c]), "<div class='bar c", color,
               "' style='width:", pixels(static_cast<double>((*counts)[c])), "px'></div></td>");
    }
  }
  html.Add("</tr><tr><th>all</th>");
  for (const ClassCounts* counts : stages) html.Add("<td>", WithCommas(Total(*counts)), "</td>");
  html.Add("</tr></table></div>");
  if (report.classes.size() > samples.classes.size()) {
    html.Add("<p class='note'>Of ", report.classes.size(), " classes, this lists the first ",
             std::min(report.classes.size(), kMostClasses), ", and the pictures show the ",
             samples.classes.size(), " largest.</p>");
  }
}

}  // namespace

absl::StatusOr<std::string> ResamplingPage(const Table& input, const Output& output) {
  Html html;
  ISOCLASS_RETURN_IF_ERROR(AddResampling(input, output, html));
  return html.Page("What resampling did");
}

absl::Status AddResampling(const Table& input, const Output& output, Html& html) {
  ISOCLASS_ASSIGN_OR_RETURN(const Samples samples, Samples::Of(input, output));
  ISOCLASS_ASSIGN_OR_RETURN(const Codebooks codebooks, CodebooksOf(samples.features));
  html.Add("<p>Kept ", WithCommas(output.kept.size()), " real rows, removed ",
           WithCommas(input.rows - output.kept.size()), " and added ",
           WithCommas(output.added_rows), ".</p>");
  html.AddWarnings(output.report.warnings, output.report.unlisted_warnings);
  html.Add("<div class='pair'><section>");
  AddCounts(output.report, samples, html);
  html.Add("</section><section>");
  AddScatter(samples, codebooks, html);
  html.Add("</section></div>");
  AddDistributions(samples, codebooks, html);
  return absl::OkStatus();
}

}  // namespace isoclass
