#include "client/cli/resample_command.h"

#include <iostream>

#include "client/cli/files/pending_file.h"
#include "client/cli/files/table_file.h"
#include "client/cli/progress_bar.h"
#include "client/cli/summary.h"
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

absl::StatusOr<Output> RunJob(const ResampleCommand& command, const std::optional<Remote>& remote,
                              const Prepared& prepared, const ProgressBar& bar) {
  if (command.job.strict && !prepared.warnings.empty())
    return StrictError(prepared.warnings.front());
  Monitor monitor({}, [&](const Progress& progress) { bar.Show(progress); });
  absl::StatusOr<Output> output =
      remote ? remote->client.Resample(
                   prepared.table, command.job,
                   {.shape = Shape::kChangesOnly, .monitor = &monitor, .token = remote->token})
             : ResampleInProcess(prepared.table, command.job, Shape::kChangesOnly, monitor);
  if (remote && !output.ok()) return remote->Explain(output.status());
  if (output.ok()) {
    for (const Warning& warning : prepared.warnings) output->report.Add(warning);
  }
  return output;
}

absl::Status Write(const ResampleCommand& command, const Source& source, const Prepared& prepared,
                   const Output& changes, FileFormat format, PendingFile& file) {
  const bool as_text = source.csv && IsText(format);
  ISOCLASS_ASSIGN_OR_RETURN(
      const auto table,
      Assemble(source, prepared, changes, {.lineage = command.lineage, .as_text = as_text}));
  // From one .csv to another the separator stays, as the decimal mark does.
  const bool keeps_separator = as_text && FormatOf(command.input.path).value_or(format) == format;
  const char separator = keeps_separator ? source.csv->dialect.separator : ',';
  ISOCLASS_RETURN_IF_ERROR(WriteTable(*table, format, separator, file.stream()));
  return file.Commit();
}

}  // namespace

absl::Status ResampleCommand::Run() const {
  // Whatever can be refused without reading the input is refused first.
  ISOCLASS_RETURN_IF_ERROR(MakePlan(job).status());
  ISOCLASS_ASSIGN_OR_RETURN(const std::optional<Remote> remote, connection.Open());
  ISOCLASS_ASSIGN_OR_RETURN(const FileFormat format, input.CheckTableOutput(output));
  if (report) ISOCLASS_RETURN_IF_ERROR(input.CheckPageOutput(*report));
  ISOCLASS_ASSIGN_OR_RETURN(const auto file, About(output, PendingFile::Create(output)));

  std::optional<ProgressBar> bar(std::in_place);
  bar->Show({.stage = "reading"});
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, input.Read());
  if (lineage) ISOCLASS_RETURN_IF_ERROR(CheckLineageNames(*source.table->schema()));
  ISOCLASS_ASSIGN_OR_RETURN(const Prepared prepared, input.Prepare(source));
  ISOCLASS_ASSIGN_OR_RETURN(const Output changes, RunJob(*this, remote, prepared, *bar));
  bar->Show({.stage = "writing"});
  ISOCLASS_RETURN_IF_ERROR(
      WithPlace(Write(*this, source, prepared, changes, format, *file), output.string()));
  if (report) {
    ISOCLASS_ASSIGN_OR_RETURN(const std::string page, ResamplingPage(prepared.table, changes));
    ISOCLASS_RETURN_IF_ERROR(WriteTextFile(*report, page));
  }
  bar.reset();

  const std::vector<std::string> names = source.table->ColumnNames();
  const Summary summary{names, prepared.roles, changes};
  std::cerr << SummaryText(summary);
  if (json) std::cout << SummaryJson(summary);
  return absl::OkStatus();
}

}  // namespace isoclass
