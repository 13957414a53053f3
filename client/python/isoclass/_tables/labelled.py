"""Features with their labels beside them, as scikit-learn has them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from isoclass._column import Array, RowIds
from isoclass._tables import numpy
from isoclass._tables.arrow import ArrowCells
from isoclass._tables.detect import frame_of, is_a
from isoclass._tables.frame import Cells, Frame
from isoclass.errors import InvalidArgumentError

# From the label's cells and the parents to a result like y.
Rebuild = Callable[[Any, RowIds], Any]


class LabelledFrame(Frame):
    """The columns of X and then the label. The result is a pair."""

    def __init__(self, X: Any, y: Any, carry_index: bool | None = None) -> None:
        self._features = features = X if isinstance(X, Frame) else frame_of(X, carry_index)
        self.storage = features.storage
        label, self._rebuild_label = _label_of(y, carry_index)
        if len(y) != features.rows:
            raise InvalidArgumentError(f"X has {features.rows} rows, but y has {len(y)}")
        name = "y"
        while name in features.names:
            name += "_"
        super().__init__([*features.names, name], [*features.cells, label], features.rows)

    def reserve(self, rows: int) -> dict[int, Array]:
        return self._features.reserve(rows)

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        X = self._features.build(columns[:-1], parents)
        return X, self._rebuild_label(columns[-1], parents)


def _label_of(y: Any, carry_index: bool | None) -> tuple[Cells, Rebuild]:
    if is_a(y, "pandas", "Series"):
        from isoclass._tables import pandas

        return pandas.cells_of(y), lambda cells, parents: pandas.series_like(
            y, cells, pandas.index_for(y.index, parents, carry_index)
        )
    if is_a(y, "polars", "Series"):
        from isoclass._tables import polars

        return polars.SeriesCells(y), lambda cells, _: type(y)(y.name, cells)
    if isinstance(y, pa.ChunkedArray):
        return ArrowCells(y), lambda cells, _: cells
    if isinstance(y, pa.Array):
        return ArrowCells(pa.chunked_array([y])), lambda cells, _: cells.combine_chunks()

    values = numpy.as_array(y)
    cells = numpy.cells_of(_classes_in(values))
    if values.ndim == 1 or (isinstance(y, np.ndarray) and values.shape[1] == 1):
        return cells, lambda made, _: made.tolist() if isinstance(y, list) else made
    table = frame_of(y, carry_index)

    def take_rows(_: Any, parents: RowIds) -> Any:
        table.reserve(len(parents))
        return table.build([column.take(parents) for column in table.cells], parents)

    return cells, take_rows


def _classes_in(y: Array) -> Array:
    if y.ndim == 1 or y.shape[1:] == (1,):
        return y.ravel()
    if y.ndim == 2 and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
        classes: Array = y.argmax(axis=1)
        return classes
    hint = "; to name a column of the table, use label=" if y.ndim == 0 else ""
    raise InvalidArgumentError(
        f"y must have one class for each row, as a vector or a one-hot matrix{hint}"
    )
