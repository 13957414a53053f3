// Tells what a CSV column that could only be read as text may really be.
#pragma once

#include "client/cli/files/cell_syntax.h"
#include "client/cli/tables/source.h"

namespace isoclass {

// Whether nearly all of the first values are dates or times, in any usual spelling.
bool LooksLikeTime(const arrow::ChunkedArray& text, const CellSyntax& syntax);

// A doubt if the column seems meant to be numeric, or else a remark if it has numbers at all.
ColumnNote NoteNumbersIn(const arrow::ChunkedArray& text, const CellSyntax& syntax);

}  // namespace isoclass
