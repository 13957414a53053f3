"""Polars data frames."""

from typing import Any

import polars as pl
import pyarrow as pa

from isoclass._column import RowIds
from isoclass._tables.arrow import ArrowCells
from isoclass._tables.converted_cells import converted
from isoclass._tables.frame import Frame


class SeriesCells(ArrowCells):
    def __init__(self, series: pl.Series) -> None:
        super().__init__(converted(series.to_arrow))
        self._series = series

    def take(self, rows: RowIds) -> Any:
        return self._series.gather(rows)

    def take_extended(self, extra: pa.Array, rows: RowIds) -> Any:
        return pl.concat([self._series, pl.Series(extra).cast(self._series.dtype)]).gather(rows)


class PolarsFrame(Frame):
    def __init__(self, table: pl.DataFrame) -> None:
        super().__init__(table.columns, [SeriesCells(series) for series in table], table.height)

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        return pl.DataFrame(list(map(pl.Series, self.names, columns)))
