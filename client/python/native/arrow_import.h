// From an Arrow array to a column, through Arrow's C data interface. It needs the GIL.
#pragma once

#include "core/table/column.h"
#include "nanobind/nanobind.h"

namespace isoclass::python {

// `array` has __arrow_c_array__, and holds `rows` aligned numbers, bools, or int32 codes of large
// strings. Numbers and codes are not copied. The array's type replaces `field.type`.
Column ImportArrow(nanobind::handle array, Field field, size_t rows);

}  // namespace isoclass::python
