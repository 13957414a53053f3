#include "client/cli/commands/subsets_command.h"

#include <iostream>

#include "client/cli/display/progress_bar.h"
#include "client/cli/display/summary.h"
#include "core/base/text.h"
#include "core/pipeline/subsets.h"

namespace isoclass {
namespace {

absl::StatusOr<Table> ReadWhatIsNeeded(const Input& input, const SubsetMethod& method) {
  if (!method.reads_features) return input.ReadColumns();
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, input.Read());
  ISOCLASS_ASSIGN_OR_RETURN(const Prepared prepared, input.Prepare(source));
  std::cerr << RolesText(source.table->ColumnNames(), prepared.roles)
            << WarningsText(prepared.warnings);
  return prepared.table;
}

absl::StatusOr<Subsets> Draw(const Table& table, const Job& job,
                             const std::optional<Remote>& remote) {
  ProgressBar bar;
  if (!remote) return DrawSubsets(table, job, bar.monitor());
  return remote->Explain(remote->client.DrawSubsets(table, job, remote->Options(bar.monitor())));
}

}  // namespace

absl::Status SubsetsCommand::Run() const {
  ISOCLASS_ASSIGN_OR_RETURN(const SubsetPlan plan, SubsetPlan::Of(job));
  ISOCLASS_ASSIGN_OR_RETURN(const std::optional<Remote> remote, connection.Open());
  ISOCLASS_RETURN_IF_ERROR(output.Check(input).status());
  ISOCLASS_ASSIGN_OR_RETURN(const Table table, ReadWhatIsNeeded(input, *plan.method));
  ISOCLASS_ASSIGN_OR_RETURN(const Subsets subsets, Draw(table, job, remote));

  std::vector<int32_t> numbers;
  for (size_t i = 0; i < subsets.sizes.size(); ++i) {
    numbers.insert(numbers.end(), subsets.sizes[i], static_cast<int32_t>(i));
  }
  ISOCLASS_RETURN_IF_ERROR(
      output.WriteNumbers({{Column::View({"subset", Type::kInt32}, numbers.data()),
                            Column::View({"row", Type::kInt32}, subsets.rows.data())},
                           numbers.size()}));
  std::cerr << "Wrote " << WithCommas(subsets.sizes.size()) << " subsets, of "
            << WithCommas(numbers.size()) << " rows in all.\n";
  return absl::OkStatus();
}

}  // namespace isoclass
