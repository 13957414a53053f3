// Between NumPy arrays and the core's columns, without copies. Everything here needs the GIL.
#pragma once

#include <vector>

#include "core/table/table.h"
#include "nanobind/nanobind.h"

namespace isoclass::python {

// Views a list of isoclass._column.Column, which the caller must keep alive.
Table ViewTable(nanobind::handle columns);

// The same for unwritten columns with the schema and the dictionaries of `model`.
Table ViewTableLike(const Table& model, nanobind::handle columns);

// A NumPy array that owns `rows`.
nanobind::object ToArray(std::vector<RowId> rows);

}  // namespace isoclass::python
