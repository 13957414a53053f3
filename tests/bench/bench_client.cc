// Times the C++ client from memory to memory, for run.py.
//
//   isoclass-bench-client SERVER TABLE.arrow STEPS REPEATS RESULT.arrow
//
// SERVER may be "none", to run in this process. Prints the seconds of each repeat, and writes the
// last result with its lineage.

#include <chrono>
#include <iostream>
#include <span>

#include "absl/strings/numbers.h"
#include "client/cli/files/pending_file.h"
#include "client/cli/files/table_file.h"
#include "client/cli/tables/arrow_ops.h"
#include "client/cli/tables/assemble.h"
#include "client/cpp/client.h"
#include "core/base/status.h"

namespace isoclass {
namespace {

absl::Status Run(std::span<char*> arguments) {
  int repeats = 0;
  if (arguments.size() != 6 || !absl::SimpleAtoi(arguments[4], &repeats)) {
    return Invalid("usage: SERVER TABLE.arrow STEPS REPEATS RESULT.arrow");
  }
  ISOCLASS_RETURN_IF_ERROR(InitializeArrow());
  ISOCLASS_ASSIGN_OR_RETURN(const Source source, ReadTableFile(arguments[2], {}));
  ISOCLASS_ASSIGN_OR_RETURN(const Prepared prepared, Prepare(source, {.label = "label"}));
  const Job job{.steps = arguments[3], .scale = Scale::kNone};
  const bool in_process = std::string_view(arguments[1]) == "none";
  const Client client(arguments[1]);
  const auto resample = [&](Shape shape) {
    Monitor monitor;
    return in_process ? ResampleInProcess(prepared.table, job, shape, monitor)
                      : client.Resample(prepared.table, job, {.shape = shape});
  };

  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    const absl::StatusOr<Output> whole = resample(Shape::kWholeTable);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    ISOCLASS_RETURN_IF_ERROR(whole.status());
    std::cout << taken.count() << '\n';
  }

  ISOCLASS_ASSIGN_OR_RETURN(const Output changes, resample(Shape::kChangesOnly));
  ISOCLASS_ASSIGN_OR_RETURN(const auto table,
                            Assemble(source, prepared, changes, {.lineage = true}));
  ISOCLASS_ASSIGN_OR_RETURN(const auto file, PendingFile::Create(arguments[5]));
  ISOCLASS_RETURN_IF_ERROR(WriteTable(*table, FileFormat::kArrow, ',', file->stream()));
  return file->Commit();
}

}  // namespace
}  // namespace isoclass

int main(int argc, char** argv) {
  const absl::Status status = isoclass::Run({argv, static_cast<size_t>(argc)});
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
