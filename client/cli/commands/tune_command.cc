#include "client/cli/commands/tune_command.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "client/cli/commands/destination.h"
#include "client/cli/display/message_json.h"
#include "client/cli/display/progress_bar.h"
#include "client/cli/display/summary.h"
#include "client/cli/display/text_table.h"
#include "core/base/text.h"
#include "proto/codec/job_codec.h"
#include "proto/codec/tune_codec.h"

namespace isoclass {
namespace {

std::string Fixed(double value) { return absl::StrFormat("%.3f", value); }

// Those that lasted to the end.
std::string LeaderboardText(const v1::Tuning& tuning) {
  TextRows rows = {
      {"", "candidate", tuning.metric(), "spread", "precision", "recall", "threshold"}};
  std::string warnings;
  for (const v1::Entry& entry : tuning.leaderboard()) {
    if (entry.scores_size() < tuning.leaderboard(0).scores_size()) break;
    rows.push_back({rows.size() == tuning.winner() + 1 ? "*" : "", entry.name(),
                    Fixed(entry.score()), Fixed(entry.spread()), Fixed(entry.precision()),
                    Fixed(entry.recall()),
                    entry.has_threshold() ? absl::StrFormat("%.3g", entry.threshold()) : ""});
    if (entry.warning_codes().empty()) continue;
    absl::StrAppend(&warnings, "  (", entry.name(), " warned of ",
                    absl::StrJoin(entry.warning_codes(), ", "), ")\n");
  }
  std::string text = AlignColumns(rows, /*first_right_aligned=*/2) + warnings;
  if (const size_t dropped = tuning.leaderboard().size() + 1 - rows.size(); dropped > 0) {
    absl::StrAppend(&text, "  (", dropped, " more were dropped early; --json lists them)\n");
  }
  return text;
}

std::string ResultText(const v1::Tuning& tuning) {
  std::string text = absl::StrCat("Model ", tuning.model(), "; ", tuning.validation());
  if (tuning.has_positive()) absl::StrAppend(&text, "; positive class ", Quoted(tuning.positive()));
  absl::StrAppendFormat(&text, "; %.2f s\n%s\n%ssteps      %s\n", tuning.seconds(),
                        LeaderboardText(tuning),
                        Wrap("verdict   ", absl::StrSplit(tuning.verdict(), ' ')), tuning.steps());
  if (tuning.has_threshold()) absl::StrAppendFormat(&text, "threshold  %.6g\n", tuning.threshold());
  return text;
}

}  // namespace

absl::Status TuneCommand::Run() const {
  ISOCLASS_RETURN_IF_ERROR(job.Check());
  ISOCLASS_ASSIGN_OR_RETURN(const std::optional<Remote> remote, connection.Open());
  if (report) ISOCLASS_RETURN_IF_ERROR(CheckPage(*report, input));

  std::optional<ProgressBar> bar(std::in_place);
  bar->Show({.stage = "reading"});
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, input.Read());
  ISOCLASS_ASSIGN_OR_RETURN(const Prepared prepared, input.Prepare(source));
  const bool page = report.has_value();
  ISOCLASS_ASSIGN_OR_RETURN(
      v1::Tuning tuning, remote ? remote->Explain(remote->client.Tune(
                                      prepared.table, job, page, remote->Options(bar->monitor())))
                                : AnswerTune(prepared.table, job, page, bar->monitor()));
  if (page) ISOCLASS_RETURN_IF_ERROR(WritePage(*report, tuning.page()));
  tuning.clear_page();
  bar.reset();

  for (const Warning& warning : prepared.warnings) *tuning.add_warnings() = EncodeWarning(warning);
  std::cerr << RolesText(source.table->ColumnNames(), prepared.roles);
  std::vector<Warning> warnings;
  for (const v1::Warning& warning : tuning.warnings())
    warnings.push_back({.code = warning.code(), .message = warning.message()});
  std::cerr << WarningsText(warnings);
  if (json) return PrintJson(tuning);
  std::cout << ResultText(tuning);
  return absl::OkStatus();
}

}  // namespace isoclass
