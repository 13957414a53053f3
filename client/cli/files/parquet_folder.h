// Reads a folder of Parquet files, as Spark, Hive and Arrow write them, as one table.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "client/cli/tables/arrow_ops.h"

namespace isoclass {

// Rows come in the order of the files' paths. Folders named key=value give columns, after the
// files' own. Empty files are skipped, and so is whatever is hidden, such as _SUCCESS and .crc.
absl::StatusOr<TablePtr> ReadParquetFolder(const std::filesystem::path& folder);

}  // namespace isoclass
