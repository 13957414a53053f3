"""Recognises a user's table, without importing a library that the user has not."""

import sys
from typing import Any

import numpy as np
import pyarrow as pa

from isoclass._tables import arrow, numpy
from isoclass._tables.frame import Frame
from isoclass.errors import InvalidArgumentError


def is_a(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def frame_of(table: Any, carry_index: bool | None = None) -> Frame:
    if isinstance(table, np.ndarray):
        return numpy.MatrixFrame(numpy.as_array(table))
    if is_a(table, "pandas", "DataFrame"):
        from isoclass._tables.pandas import PandasFrame

        return PandasFrame(table, carry_index)
    if is_a(table, "polars", "DataFrame"):
        from isoclass._tables.polars import PolarsFrame

        return PolarsFrame(table)
    if isinstance(table, pa.Table):
        return arrow.TableFrame(table)
    if isinstance(table, pa.RecordBatch):
        return arrow.BatchFrame(table)
    if isinstance(table, pa.RecordBatchReader):
        return arrow.ReaderFrame(table)
    if is_a(table, "scipy.sparse", "sparray") or is_a(table, "scipy.sparse", "spmatrix"):
        return numpy.SparseFrame(table)
    if isinstance(table, list):
        return numpy.ListFrame(table)
    raise InvalidArgumentError(
        "a table must be a pandas or Polars data frame, an Arrow table, batch or reader, or a "
        f"matrix, not a {type(table).__name__}"
    )


def stacked(first: Any, second: Any) -> Any:
    """The rows of two tables of one kind and with the same columns."""
    if type(first) is not type(second) or frame_of(first).names != frame_of(second).names:
        raise InvalidArgumentError("both tables must be of one kind, and have the same columns")
    for library in ("pandas", "polars"):
        if is_a(first, library, "DataFrame"):
            return sys.modules[library].concat([first, second])
    if isinstance(first, pa.Table | pa.RecordBatch):
        return pa.concat_tables([pa.table(first), pa.table(second)], promote_options="permissive")
    if isinstance(first, np.ndarray | list):
        return np.concatenate([first, second])
    raise InvalidArgumentError(f"the rows of a {type(first).__name__} cannot be joined to others")


def table_like(data: Any, lineage: pa.Table) -> Any:
    """`lineage` as a data frame if `data` is one."""
    if is_a(data, "pandas", "DataFrame"):
        from isoclass._tables.pandas import lineage_frame

        return lineage_frame(lineage, data.index)
    return type(data)(lineage) if is_a(data, "polars", "DataFrame") else lineage
