#include "client/cli/commands/methods_command.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/cli/display/text_table.h"
#include "core/base/status.h"
#include "core/samplers/catalogue.h"

namespace isoclass {
namespace {

std::string StrategiesOf(Direction direction) {
  return absl::StrCat(
      "auto, ", direction == Direction::kOver ? "minority" : "majority",
      ", not minority, not majority, all",
      direction == Direction::kClean ? " or [label, ...]" : ", a ratio or {label: size}");
}

// Name, default, what it accepts, and its summary.
TextRows ParameterRows(const Method& method) {
  TextRows rows = {{"sampling_strategy", "auto", StrategiesOf(method.direction),
                    method.direction == Direction::kClean
                        ? "Which classes may lose rows."
                        : "Which classes change, and to what size."}};
  for (const Parameter& parameter : method.parameters) {
    rows.push_back({parameter.name, ValueText(parameter.default_value), parameter.Accepts(),
                    parameter.summary});
  }
  return rows;
}

std::string Description(const Method& method) {
  return absl::StrCat(method.summary, method.citation.empty() ? "" : " From ", method.citation,
                      method.citation.empty() ? "" : ".", method.notes.empty() ? "" : " ",
                      method.notes);
}

std::string Paragraph(size_t indent, const std::string& text) {
  return Wrap(std::string(indent - 1, ' '), absl::StrSplit(text, ' '));
}

}  // namespace

std::string MethodList() {
  TextRows rows;
  for (const Method& method : Catalogue()) {
    rows.push_back({method.name, std::string(method.Family()), method.summary});
  }
  return AlignColumns(rows) + "\nFor a method's parameters: isoclass methods NAME\n";
}

absl::StatusOr<std::string> MethodHelp(std::string_view name) {
  ISOCLASS_ASSIGN_OR_RETURN(const Method* method, FindMethod(name));
  std::string text = absl::StrCat(method->name, " (", method->Family(), ")\n",
                                  Paragraph(2, Description(*method)), "\nParameters\n");
  for (const auto& row : ParameterRows(*method)) {
    absl::StrAppend(&text, "  ", row[0], "=", row[1], "\n",
                    Paragraph(6, absl::StrCat(row[3], " Takes ", row[2], ".")));
  }
  return text;
}

std::string MethodReference() {
  std::string page =
      "# Methods\n\n"
      "`isoclass methods --markdown` makes this page from the catalogue. [Steps](steps.md) has the "
      "syntax and\n`sampling_strategy`; [Tables](tables.md) has the rules that all methods "
      "share.\n";
  for (const Method& method : Catalogue()) {
    absl::StrAppend(&page, "\n## `", method.name, "` (", method.Family(), ")\n\n",
                    Description(method),
                    "\n\n| Parameter | Default | Takes | Meaning |\n|---|---|---|---|\n");
    for (const auto& row : ParameterRows(method)) {
      absl::StrAppend(&page, "| `", row[0], "` | `", row[1], "` | ", row[2], " | ", row[3], " |\n");
    }
  }
  return page;
}

}  // namespace isoclass
