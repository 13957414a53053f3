"""A column in the form that the core stores, which both back ends take and fill."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from isoclass.report import Role

Array = npt.NDArray[Any]
RowIds = npt.NDArray[np.int32]

# What a user's column holds, as far as its role depends on that.
Kind = Literal["integer", "float", "bool", "text", "time", "other"]


@dataclass(slots=True)
class Column:
    name: str
    role: Role
    # Aligned numbers or bools, a positive whole number of cells apart. For a back end that
    # `takes_matrices`, it may be a matrix of columns that are named by their positions.
    values: Array
    # Contiguous, and true where a cell is null. NaN is a null too.
    nulls: npt.NDArray[np.bool_] | None = None
    # If given, `values` are int32 indices into it.
    dictionary: pa.LargeStringArray | None = None
    # The array that all of the above view, if the cells are Arrow's. The native module reads that.
    arrow: pa.Array | None = None

    def present(self) -> Array:
        """The values that are not flagged as null."""
        return self.values if self.nulls is None else self.values[~self.nulls]
