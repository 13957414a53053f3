"""pandas data frames."""

import itertools
from typing import Any

import pandas as pd
import pyarrow as pa

from isoclass._column import Array, RowIds
from isoclass._tables.converted_cells import ConvertedCells, converted
from isoclass._tables.frame import Cells, Frame
from isoclass._tables.numpy import Matrix, StoredCells, is_stored


def _plain(series: pd.Series) -> pd.Series:
    """The same cells in a form that Arrow has numbers or categories for."""
    if isinstance(series.dtype, pd.SparseDtype):
        return series.sparse.to_dense()
    if isinstance(getattr(series.dtype, "categories", None), pd.IntervalIndex):
        return series.cat.rename_categories(str)
    return series


class SeriesCells(ConvertedCells):
    def __init__(self, series: pd.Series) -> None:
        super().__init__(converted(lambda: pa.array(_plain(series))))
        self._series = series

    def take(self, rows: RowIds) -> Any:
        return self._series.array.take(rows)

    def take_extended(self, extra: pa.Array, rows: RowIds) -> Any:
        added = extra.to_pandas().astype(self._series.dtype)
        return pd.concat([self._series, added], ignore_index=True).array.take(rows)


def cells_of(series: pd.Series) -> Cells:
    return StoredCells(series.values) if is_stored(series.dtype) else SeriesCells(series)


def index_for(index: pd.Index, parents: RowIds, carry: bool | None) -> pd.Index:
    """A row takes its parent's index label; by default, unless the index only counts rows."""
    if carry is None:
        counts_rows = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
        carry = not counts_rows or index.name is not None
    return index.take(parents) if carry else pd.RangeIndex(len(parents))


def series_like(series: pd.Series, cells: Any, index: pd.Index) -> pd.Series:
    return pd.Series(cells, index, series.dtype, series.name, copy=False)


class PandasFrame(Frame):
    def __init__(self, table: pd.DataFrame, carry_index: bool | None) -> None:
        self._table = table
        self._carry_index = carry_index
        self._series = [series for _, series in table.items()]
        cells = [cells_of(series) for series in self._series]
        super().__init__([str(name) for name in table.columns], cells, len(table))

        # Adjacent columns of one NumPy type come back as one block, as pandas likes them.
        self._blocks: list[tuple[int, Matrix | None]] = []
        runs = itertools.groupby(range(len(cells)), lambda j: _block_key(cells[j], j))
        for _, run in runs:
            first, *rest = run
            head = cells[first]
            stored = rest and isinstance(head, StoredCells) and Matrix(head.values, 1 + len(rest))
            self._blocks.append((first, stored or None))

    def reserve(self, rows: int) -> dict[int, Array]:
        places: dict[int, Array] = {}
        for first, matrix in self._blocks:
            if matrix is not None:
                places.update(enumerate(matrix.reserve(rows), first))
        return places

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        positions = pd.RangeIndex(len(parents))

        def single(j: int) -> Any:
            if isinstance(self.cells[j], StoredCells):
                return columns[j]
            return series_like(self._series[j], columns[j], positions)

        # Making a frame costs more than a small table's rows, so lone columns share one.
        parts = []
        for is_lone, blocks in itertools.groupby(self._blocks, lambda block: block[1] is None):
            if is_lone:
                parts.append(pd.DataFrame({j: single(j) for j, _ in blocks}, positions, copy=False))
                continue
            parts += [
                pd.DataFrame(matrix.fill(columns[first : first + matrix.width]), copy=False)
                for first, matrix in blocks
                if matrix is not None
            ]
        result = parts[0] if len(parts) == 1 else pd.concat(parts, axis=1, ignore_index=True)
        result.columns = self._table.columns
        result.index = index_for(self._table.index, parents, self._carry_index)
        result.attrs = self._table.attrs
        return result


def _block_key(cells: Cells, position: int) -> object:
    return cells.values.dtype.str if isinstance(cells, StoredCells) else position


def lineage_frame(lineage: pa.Table, index: pd.Index) -> pd.DataFrame:
    partner = pd.Int64Dtype().__from_arrow__(lineage["_partner"])
    return lineage.drop_columns("_partner").to_pandas().assign(_partner=partner).set_axis(index)
