#include "client/cli/tables/number_text.h"

#include "arrow/array/array_primitive.h"
#include "arrow/array/builder_binary.h"
#include "client/cli/tables/arrow_status.h"

namespace isoclass {
namespace {

// Arrow's cast of floats is much slower than this.
template <typename FloatArray>
arrow::Result<ArrayPtr> FloatsToText(const arrow::ChunkedArray& cells) {
  arrow::LargeStringBuilder text;
  NumberFormatter format;
  for (const ArrayPtr& chunk : cells.chunks()) {
    for (const auto value : static_cast<const FloatArray&>(*chunk)) {
      ARROW_RETURN_NOT_OK(value ? text.Append(format(*value)) : text.AppendNull());
    }
  }
  return text.Finish();
}

}  // namespace

absl::StatusOr<ArrayPtr> ToText(const ChunksPtr& cells) {
  const arrow::Type::type id = cells->type()->id();
  if (id == arrow::Type::FLOAT) return FromArrow(FloatsToText<arrow::FloatArray>(*cells));
  if (id == arrow::Type::DOUBLE) return FromArrow(FloatsToText<arrow::DoubleArray>(*cells));
  ISOCLASS_ASSIGN_OR_RETURN(const ChunksPtr text, Cast(cells, arrow::large_utf8()));
  return Combine(text);
}

}  // namespace isoclass
