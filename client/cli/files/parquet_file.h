// Reads and writes one Parquet file.
#pragma once

#include "absl/status/statusor.h"
#include "client/cli/files/bytes.h"
#include "client/cli/tables/arrow_ops.h"

namespace isoclass {

absl::StatusOr<TablePtr> ReadParquet(const FilePtr& file);

absl::Status WriteParquet(const arrow::Table& table, const StreamPtr& stream);

}  // namespace isoclass
