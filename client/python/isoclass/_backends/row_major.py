"""Moves the columns of a row-major matrix together, since they share their cache lines."""

import numpy as np

from isoclass._column import Array, Column

_TILE_BYTES = 1 << 16


def leading_matrix(columns: list[Column]) -> Array:
    """A view of as many leading columns as lie side by side in memory, which may be none."""
    first = columns[0].values
    width = 0
    for j, column in enumerate(columns):
        values = column.values
        if (values.dtype, values.strides) != (first.dtype, first.strides):
            break
        if values.ctypes.data != first.ctypes.data + j * first.itemsize:
            break
        width += 1
    shape = (len(first), width if width > 1 else 0)
    return np.lib.stride_tricks.as_strided(first, shape, (first.strides[0], first.itemsize))


class Transposer:
    """Keeps one buffer for every chunk: fresh memory would cost more than the transposing."""

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix
        self._buffer = np.empty(0, matrix.dtype)

    def room_for(self, rows: int) -> Array:
        """An unwritten contiguous run for each column, valid until the next call."""
        width = self.matrix.shape[1]
        if len(self._buffer) < width * rows:
            self._buffer = np.empty(width * rows, self.matrix.dtype)
        return self._buffer[: width * rows].reshape(width, rows)

    def columns_of(self, part: slice) -> Array:
        """In tiles, since NumPy's own transposition leaves the cache at every cell."""
        rows = self.matrix[part]
        columns = self.room_for(len(rows))
        step = max(16, _TILE_BYTES // max(1, rows.shape[1] * rows.itemsize))
        for first in range(0, len(rows), step):
            columns[:, first : first + step] = rows[first : first + step].T
        return columns
