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


def transposed(matrix: Array) -> Array:
    """Its columns, each contiguous. NumPy's own transposition leaves the cache at every cell."""
    columns = np.empty(matrix.shape[::-1], matrix.dtype)
    step = max(16, _TILE_BYTES // max(1, matrix.shape[1] * matrix.itemsize))
    for first in range(0, len(matrix), step):
        columns[:, first : first + step] = matrix[first : first + step].T
    return columns
