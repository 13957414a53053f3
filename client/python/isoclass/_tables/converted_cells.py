"""Columns that reach the core through Arrow, and come back by picking from the original."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from isoclass._column import Array, Column, RowIds
from isoclass._tables.arrow_bridge import kind_of, to_arrow, to_column
from isoclass._tables.frame import Cells, Frame
from isoclass._tables.storage import Storage
from isoclass.report import Role


def converted(convert: Callable[[], Any]) -> pa.ChunkedArray:
    """What Arrow has no type for, such as mixed objects, becomes a column that is only carried."""
    try:
        cells = convert()
    except (pa.ArrowException, OverflowError, UnicodeError):
        cells = pa.nulls(0)
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


class ConvertedCells(Cells):
    """Real cells are never converted back, so they keep their type and every bit."""

    def __init__(self, arrow: pa.ChunkedArray, storage: Storage = Frame.storage) -> None:
        self.arrow = arrow
        self.storage = storage
        self.kind = kind_of(arrow.type)

    @abstractmethod
    def take_extended(self, extra: pa.Array, rows: RowIds) -> Any:
        """As take, from the real cells followed by `extra`, which has no nulls."""

    def encode(self, name: str, role: Role) -> Column:
        return to_column(self.arrow, name, role, self.storage)

    def decode(self, real: Column, made: Column, parents: RowIds) -> Any:
        if real.role in ("label", "group"):
            return self.take(parents)
        changed = np.flatnonzero((made.values != real.values[parents]) & _has_value(made))
        if len(changed) == 0:
            return self.take(parents)
        picks = parents.copy()
        if real.role == "categorical":
            picks[changed] = _first_rows_holding(real, made.values[changed])
            return self.take(picks)
        picks[changed] = len(real.values) + np.arange(len(changed))
        kind = self.arrow.type
        return self.take_extended(to_arrow(made.values[changed], None, kind), picks)


def _has_value(column: Column) -> Array:
    not_nan: Array = column.values == column.values
    return not_nan if column.nulls is None else not_nan & ~column.nulls


def _first_rows_holding(column: Column, values: Array) -> Array:
    rows = np.flatnonzero(_has_value(column))
    categories, first = np.unique(column.values[rows], return_index=True)
    return rows[first[np.searchsorted(categories, values)]]
