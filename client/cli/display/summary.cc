#include "client/cli/display/summary.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/display/json_text.h"
#include "client/cli/display/text_table.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

std::string CountsText(const Report& report) {
  const std::vector<double> shares_before = Priors(report.before());
  const std::vector<double> shares_after = Priors(report.after());
  TextRows rows = {{"class", "input"}};
  for (const StepReport& step : report.steps) rows[0].push_back("after " + step.method);
  rows[0].emplace_back("share");
  for (size_t c = 0; c < report.classes.size(); ++c) {
    auto& row =
        rows.emplace_back(std::vector{Shown(report.classes[c]), WithCommas(report.before()[c])});
    for (const StepReport& step : report.steps) row.push_back(WithCommas(step.after[c]));
    row.push_back(
        absl::StrFormat("%.1f%% -> %4.1f%%", 100 * shares_before[c], 100 * shares_after[c]));
  }
  auto& totals =
      rows.emplace_back(std::vector<std::string>{"(all)", WithCommas(Total(report.before()))});
  for (const StepReport& step : report.steps) totals.push_back(WithCommas(Total(step.after)));
  return "Rows\n" + AlignColumns(rows, /*first_right_aligned=*/1);
}

template <typename T>
Json ByClass(const Report& report, const std::vector<T>& values) {
  Json::object_t object;
  // Labels are distinct, and the object's own insertion would search for each.
  for (size_t c = 0; c < values.size(); ++c) object.emplace_back(report.classes[c], values[c]);
  return object;
}

}  // namespace

std::string Shown(const std::string& name) {
  const std::string quoted = Quoted(name);
  return !name.empty() && quoted == "'" + name + "'" ? name : quoted;
}

std::string RolesText(std::span<const std::string> columns, std::span<const RoleChoice> roles) {
  std::string text = "Columns\n";
  for (const Usage usage :
       {Usage::kLabel, Usage::kGroup, Usage::kNumeric, Usage::kCategorical, Usage::kCarried}) {
    std::vector<std::string> names;
    for (size_t j = 0; j < roles.size(); ++j) {
      const RoleChoice& role = roles[j];
      if (role.usage != usage) continue;
      if (!names.empty()) names.back() += ',';
      names.push_back(Shown(columns[j]));
      if (!role.reason.empty()) absl::StrAppend(&names.back(), " (", role.reason, ")");
    }
    if (!names.empty()) text += Wrap(absl::StrFormat("  %-12s", UsageName(usage)), names);
  }
  return text;
}

std::string WarningsText(std::span<const Warning> warnings) {
  std::string text;
  for (const Warning& warning : warnings) {
    absl::StrAppend(&text, "warning: ", warning.message, " [", warning.code, "]\n");
  }
  return text;
}

std::string SummaryText(const RunSummary& summary) {
  const Output& output = summary.output;
  const Report& report = output.report;
  std::string text = RolesText(summary.columns, summary.roles) + CountsText(report);
  absl::StrAppendFormat(&text, "Kept %s real rows, removed %s and added %s, in %.2f s.\n",
                        WithCommas(output.kept.size()),
                        WithCommas(Total(report.before()) - output.kept.size()),
                        WithCommas(output.added_rows), report.seconds);
  text += WarningsText(report.warnings);
  if (report.unlisted_warnings > 0) {
    absl::StrAppend(&text, "warning: and ", WithCommas(report.unlisted_warnings), " more\n");
  }
  return text;
}

std::string SummaryJson(const RunSummary& summary) {
  const Report& report = summary.output.report;
  Json json = {{"classes", report.classes},
               {"counts_before", ByClass(report, report.before())},
               {"counts_after", ByClass(report, report.after())},
               {"priors_before", ByClass(report, Priors(report.before()))},
               {"priors_after", ByClass(report, Priors(report.after()))},
               {"kept_rows", summary.output.kept.size()},
               {"added_rows", summary.output.added_rows},
               {"steps", Json::array()},
               {"warnings", Json::array()},
               {"unlisted_warnings", report.unlisted_warnings},
               {"columns", Json::array()},
               {"seconds", report.seconds}};
  for (const StepReport& step : report.steps) {
    json["steps"].push_back({{"method", step.method},
                             {"counts_before", ByClass(report, step.before)},
                             {"counts_after", ByClass(report, step.after)},
                             {"seconds", step.seconds}});
  }
  for (const Warning& warning : report.warnings) {
    json["warnings"].push_back({{"code", warning.code},
                                {"message", warning.message},
                                {"label", OrNull(warning.label)},
                                {"group", OrNull(warning.group)},
                                {"step", OrNull(warning.step)}});
  }
  for (size_t j = 0; j < summary.roles.size(); ++j) {
    const RoleChoice& role = summary.roles[j];
    json["columns"].push_back({{"name", summary.columns[j]},
                               {"role", UsageName(role.usage)},
                               {"reason", role.reason.empty() ? Json() : Json(role.reason)}});
  }
  return JsonText(json);
}

}  // namespace isoclass
