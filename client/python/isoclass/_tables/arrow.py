"""Arrow tables, record batches and readers."""

from typing import Any

import pyarrow as pa
from pyarrow import types

from isoclass._column import Column, RowIds
from isoclass._tables.arrow_bridge import to_arrow, without_views
from isoclass._tables.converted_cells import ConvertedCells
from isoclass._tables.frame import Frame
from isoclass._tables.storage import FileStorage

ROWS_PER_BATCH = 65_536


def _take(cells: pa.ChunkedArray, rows: RowIds) -> pa.ChunkedArray:
    return cells.cast(without_views(cells.type)).take(rows).cast(cells.type)


class ArrowCells(ConvertedCells):
    def take(self, rows: RowIds) -> Any:
        return self.storage.hold(_take(self.arrow, rows))

    def take_extended(self, extra: pa.Array, rows: RowIds) -> Any:
        return self.storage.hold(_take(pa.chunked_array([*self.arrow.chunks, extra]), rows))

    def decode(self, real: Column, made: Column, parents: RowIds) -> Any:
        kind = self.arrow.type
        if types.is_integer(kind) or types.is_floating(kind):
            return pa.chunked_array([to_arrow(made.values, made.nulls, kind)])
        return super().decode(real, made, parents)


class TableFrame(Frame):
    def __init__(self, table: pa.Table) -> None:
        cells = [ArrowCells(column, self.storage) for column in table.columns]
        super().__init__(table.column_names, list(cells), table.num_rows)
        self._schema = table.schema

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        return pa.Table.from_arrays(columns, schema=self._schema)


class BatchFrame(TableFrame):
    def __init__(self, batch: pa.RecordBatch) -> None:
        super().__init__(pa.Table.from_batches([batch]))

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        whole = [column.combine_chunks() for column in columns]
        return pa.RecordBatch.from_arrays(whole, schema=self._schema)


class ReaderFrame(TableFrame):
    """The input and the result stay in temporary files; memory holds a column at a time."""

    storage: FileStorage = FileStorage()

    def __init__(self, reader: pa.RecordBatchReader) -> None:
        super().__init__(self.storage.spool(reader))

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        return super().build(columns, parents).to_reader(ROWS_PER_BATCH)
