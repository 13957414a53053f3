// Between Arrow's arrays and the core's columns.
#pragma once

#include "absl/status/statusor.h"
#include "client/cli/tables/arrow_ops.h"
#include "core/table/column.h"
#include "core/table/roles.h"

namespace isoclass {

ColumnKind KindOf(const arrow::DataType& type);

// Sets the type in `field`. Numbers in one chunk are shared, not copied. Requires a kind other
// than kOther.
absl::StatusOr<Column> ToColumn(const ChunksPtr& cells, Field field);

// The reverse, for a numeric column that came from `type`. The result may refer to its cells.
absl::StatusOr<ChunksPtr> ToArrow(const Column& column, size_t rows, const TypePtr& type);

}  // namespace isoclass
