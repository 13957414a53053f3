"""NumPy matrices, and the lists and SciPy sparse matrices that become them."""

from typing import Any, Literal

import numpy as np
import pyarrow as pa

from isoclass._column import Array, Column, Kind, RowIds
from isoclass._tables.converted_cells import ConvertedCells, converted
from isoclass._tables.frame import Cells, Frame
from isoclass.errors import InvalidArgumentError, TooLargeError
from isoclass.report import Role

MAX_DENSE_BYTES = 2 << 30

_STORED_KINDS: dict[np.dtype[Any], Kind] = {
    np.dtype(bool): "bool",
    np.dtype("f4"): "float",
    np.dtype("f8"): "float",
    **{np.dtype(f"{sign}{size}"): "integer" for sign in "iu" for size in (1, 2, 4, 8)},
}


def is_stored(dtype: object) -> bool:
    """Whether the core reads and writes this type as it is."""
    return isinstance(dtype, np.dtype) and dtype in _STORED_KINDS


class StoredCells(Cells):
    def __init__(self, values: Array) -> None:
        usable = values.flags.aligned and values.strides[0] > 0
        self.values = values if usable else values.copy()
        self.kind = _STORED_KINDS[values.dtype]

    def encode(self, name: str, role: Role) -> Column:
        return Column(name, role, self.values)

    def take(self, rows: RowIds) -> Array:
        return self.values[rows]

    def decode(self, real: Column, made: Column, parents: RowIds) -> Array:
        return made.values


class ObjectCells(ConvertedCells):
    """Objects, strings and every other type that the core does not store."""

    def __init__(self, values: Array) -> None:
        native = values.astype(values.dtype.newbyteorder("="), copy=False)
        super().__init__(converted(lambda: pa.array(native, from_pandas=True)))
        self.values = values

    def take(self, rows: RowIds) -> Array:
        return self.values[rows]

    def take_extended(self, extra: pa.Array, rows: RowIds) -> Array:
        both = [self.values, extra.to_numpy(zero_copy_only=False)]
        extended: Array = np.concatenate(both, dtype=self.values.dtype)
        return extended[rows]


def cells_of(values: Array) -> Cells:
    return StoredCells(values) if is_stored(values.dtype) else ObjectCells(values)


def as_array(cells: Any) -> Array:
    """Unlike np.asarray, neither drops a mask nor turns a mixed list's numbers into strings."""
    if np.ma.is_masked(cells):
        raise InvalidArgumentError("masked cells are not supported; fill them with NaN")
    array = np.asarray(cells)
    return np.array(cells, object) if isinstance(cells, list) and array.dtype.kind == "U" else array


class Matrix:
    """Some adjacent columns of a result, in one array with the memory order of the input."""

    def __init__(self, first_column: Array, width: int) -> None:
        self.dtype = first_column.dtype
        self.width = width
        by_column = abs(first_column.strides[0]) == first_column.itemsize
        self._order: Literal["C", "F"] = "F" if by_column else "C"

    def reserve(self, rows: int) -> list[Array]:
        self._whole = np.empty((rows, self.width), self.dtype, self._order)
        self._columns = list(self._whole.T)
        return self._columns

    def fill(self, columns: list[Array]) -> Array:
        """Copies those that were not written in place."""
        for place, column in zip(self._columns, columns, strict=True):
            if column is not place:
                place[:] = column
        return self._whole


class MatrixFrame(Frame):
    def __init__(self, matrix: Array) -> None:
        if matrix.ndim != 2 or matrix.shape[1] == 0:
            raise InvalidArgumentError(
                f"X must have rows and at least one column, but its shape is {matrix.shape}"
            )
        rows, width = matrix.shape
        super().__init__([str(j) for j in range(width)], [cells_of(c) for c in matrix.T], rows)
        self._result = Matrix(matrix[:, 0], width)

    def reserve(self, rows: int) -> dict[int, Array]:
        places = self._result.reserve(rows)
        return dict(enumerate(places)) if is_stored(self._result.dtype) else {}

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        return self._result.fill(columns)


class WholeMatrixFrame(Frame):
    """A matrix as one Column, which spares a small or wide one most of the time of a call."""

    def __init__(self, matrix: Array) -> None:
        super().__init__([""], [StoredCells(matrix)], len(matrix))
        self._matrix = matrix

    @staticmethod
    def can_hold(table: object) -> bool:
        return (
            type(table) is np.ndarray
            and table.ndim == 2
            and table.size > 0
            and table.flags.forc
            and is_stored(table.dtype)
        )

    def reserve(self, rows: int) -> dict[int, Array]:
        order: Literal["C", "F"] = "C" if self._matrix.flags.c_contiguous else "F"
        return {0: np.empty((rows, self._matrix.shape[1]), self._matrix.dtype, order)}

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        return columns[0]


class ListFrame(MatrixFrame):
    def __init__(self, rows: list[Any]) -> None:
        super().__init__(as_array(rows))

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        return super().build(columns, parents).tolist()


class SparseFrame(MatrixFrame):
    def __init__(self, matrix: Any) -> None:
        size = int(np.prod(matrix.shape, dtype=object)) * matrix.dtype.itemsize
        if size > MAX_DENSE_BYTES:
            raise TooLargeError(
                f"a sparse matrix is resampled as a dense one, and this one would take {size:,} "
                f"bytes, where the limit is {MAX_DENSE_BYTES:,}; reduce its columns, or pass "
                "X.toarray() if that fits in memory"
            )
        super().__init__(matrix.toarray())
        self._sparse_type = type(matrix)

    def build(self, columns: list[Any], parents: RowIds) -> Any:
        return self._sparse_type(super().build(columns, parents))
