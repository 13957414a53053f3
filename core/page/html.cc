#include "core/page/html.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace isoclass {

void Html::Append(std::string_view text) {
  markup_ += absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

void Html::Append(double number) { absl::StrAppendFormat(&markup_, "%.4g", number); }

void Html::AddWarnings(std::span<const Warning> warnings, size_t unlisted) {
  if (warnings.empty()) return;
  Add("<ul class='warnings'>");
  for (const Warning& warning : warnings) {
    Add("<li>", warning.message, " <code>", warning.code, "</code></li>");
  }
  if (unlisted > 0) Add("<li>and ", unlisted, " more</li>");
  Add("</ul>");
}

std::string Html::Page(std::string_view title) const {
  Html head;
  head.Add(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>)",
           title, R"(</title>
<style>
body { max-width: 68rem; margin: 2rem auto; padding: 0 1.25rem; background: #fff; color: #1c2430;
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin: 0; }
h2 { font-size: 1.15rem; margin: 2rem 0 .25rem; }
p { margin: .35rem 0; }
code { font: .88em ui-monospace, monospace; }
small, .note, th, figcaption { color: #566170; }
.note, table, figcaption, .key { font-size: .87rem; }
.verdict, .warnings { margin: 1rem 0; padding: .75rem 1rem; border-radius: 6px; }
.verdict { background: #edf4fb; }
.warnings { background: #fdf5e2; list-style-position: inside; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .5rem; border-bottom: 1px solid #e2e6eb; text-align: right;
         font-weight: normal; white-space: nowrap; }
th:first-child, td:first-child { min-width: 9rem; text-align: left; white-space: normal; }
.winner td { background: #edf4fb; font-weight: 600; }
summary { margin: .5rem; color: #566170; font-size: .87rem; cursor: pointer; }
.bar { height: 5px; margin-left: auto; background: currentColor; }
.pair, .many { display: grid; gap: .75rem 2rem; }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); }
.many { grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr)); }
figure { margin: .5rem 0 0; }
figure > svg { display: block; width: 100%; max-width: 46rem; }
svg text { fill: #566170; font-size: 11px; }
.key { margin: .25rem 0; padding: 0; list-style: none; }
.key li { display: inline-block; margin-right: 1rem; }
.key svg { width: 1em; height: 1em; margin-right: .3em; vertical-align: -.15em; }
.grid { fill: none; stroke: #e2e6eb; }
.line, .new, .removed { fill: none; stroke: currentColor; }
.line { stroke-width: 1.75; stroke-linejoin: round; }
.new, .removed { opacity: .6; }
.kept, .dot, .area { fill: currentColor; }
.kept { opacity: .75; }
.area { opacity: .25; }
.c0 { color: #0072b2; } .c1 { color: #d55e00; } .c2 { color: #009e73; } .c3 { color: #cc79a7; }
.c4 { color: #b8860b; } .c5 { color: #56b4e9; } .c6 { color: #6a3d9a; } .c7 { color: #555; }
</style>
<h1>)",
           title, "</h1>\n");
  return absl::StrCat(head.markup_, markup_, "\n</html>\n");
}

}  // namespace isoclass
