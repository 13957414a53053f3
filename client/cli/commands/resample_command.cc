#include "client/cli/commands/resample_command.h"

#include <iostream>

#include "client/cli/display/progress_bar.h"
#include "client/cli/display/summary.h"
#include "client/cli/tables/assemble.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/page/resampling_page.h"
#include "core/pipeline/plan.h"

namespace isoclass {
namespace {

absl::Status CheckLineageNames(const arrow::Schema& schema) {
  for (const std::string_view name : kLineageColumns) {
    if (schema.GetAllFieldIndices(std::string(name)).empty()) continue;
    return Invalid("--lineage adds the column ", Quoted(name), ", which the input already has");
  }
  return absl::OkStatus();
}

absl::StatusOr<Output> RunJob(const Job& job, const std::optional<Remote>& remote,
                              const Prepared& prepared, Monitor& monitor) {
  if (job.strict && !prepared.warnings.empty()) return StrictError(prepared.warnings.front());
  ISOCLASS_ASSIGN_OR_RETURN(
      Output output, remote ? remote->Explain(remote->client.Resample(prepared.table, job,
                                                                      remote->Options(monitor)))
                            : ResampleInProcess(prepared.table, job, Shape::kChangesOnly, monitor));
  for (const Warning& warning : prepared.warnings) output.report.Add(warning);
  return output;
}

// From one CSV file to another it stays, as the decimal mark does.
char SeparatorFor(const Input& input, const Source& source) {
  const absl::StatusOr<FileType> type = FileTypeOf(input.path, input.reading.format);
  return source.csv && type.ok() && type->format == FileFormat::kCsv ? source.csv->dialect.separator
                                                                     : ',';
}

}  // namespace

absl::Status ResampleCommand::Run() const {
  // Whatever can be refused without reading the input is refused first.
  ISOCLASS_RETURN_IF_ERROR(MakePlan(job).status());
  ISOCLASS_ASSIGN_OR_RETURN(const std::optional<Remote> remote, connection.Open());
  ISOCLASS_ASSIGN_OR_RETURN(const FileType type, output.Check(input));
  if (report) ISOCLASS_RETURN_IF_ERROR(CheckPage(*report, input));

  std::optional<ProgressBar> bar(std::in_place);
  bar->Show({.stage = "reading"});
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, input.Read());
  if (lineage) ISOCLASS_RETURN_IF_ERROR(CheckLineageNames(*source.table->schema()));
  ISOCLASS_ASSIGN_OR_RETURN(const Prepared prepared, input.Prepare(source));
  ISOCLASS_ASSIGN_OR_RETURN(const Output changes, RunJob(job, remote, prepared, bar->monitor()));
  bar->Show({.stage = "writing"});
  ISOCLASS_ASSIGN_OR_RETURN(
      const TablePtr table,
      Assemble(source, prepared, changes,
               {.lineage = lineage, .as_text = source.csv && type.is_text()}));
  // The rows may be going to the same terminal.
  if (IsStandardStream(output.path)) bar.reset();
  ISOCLASS_RETURN_IF_ERROR(output.Write(*table, SeparatorFor(input, source)));
  if (report) {
    ISOCLASS_ASSIGN_OR_RETURN(const std::string page, ResamplingPage(prepared.table, changes));
    ISOCLASS_RETURN_IF_ERROR(WritePage(*report, page));
  }
  bar.reset();

  const std::vector<std::string> names = source.table->ColumnNames();
  const RunSummary summary{names, prepared.roles, changes};
  std::cerr << SummaryText(summary);
  if (json) std::cout << SummaryJson(summary);
  return absl::OkStatus();
}

}  // namespace isoclass
