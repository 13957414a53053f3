"""isoclass.neighbors: the exact search by itself."""

from typing import Any, NamedTuple

import numpy as np

from isoclass import _engine
from isoclass._backends import backend_for
from isoclass._backends.base import NeighborsJob, Scale, Watch
from isoclass._backends.server import Server
from isoclass._column import Array, RowIds
from isoclass._engine import Names
from isoclass._progress import Listener, listening
from isoclass._tables.detect import frame_of, stacked
from isoclass.errors import InvalidArgumentError


class Neighbors(NamedTuple):
    """A row for each query, nearest first, with k columns or as many as there are rows to find."""

    # Positions in the table, from 0.
    rows: RowIds
    # Weighted sums of squares, with no root taken.
    distances: Array


def neighbors(
    table: Any,
    queries: Any = None,
    *,
    k: int = 5,
    server: str | Server | None = None,
    scale: Scale = "standard",
    features: Names = (),
    carry: Names = (),
    categorical: Names = (),
    timeout: float | None = None,
    threads: int | None = None,
    progress: bool | Listener | None = None,
) -> Neighbors:
    """Finds exact nearest rows, by the distance that every method uses.

    Args:
        table: The rows to search, without a label. They alone give the columns their weights.
        queries: A table like it. By default each row of `table` asks for its nearest others.
        k: How many neighbours.

    The other arguments are those of `resample`.
    """
    query_rows = 0
    if queries is not None:
        table, query_rows = stacked(table, queries), len(queries)
        if query_rows == 0:
            raise InvalidArgumentError("there are no queries")
    job = NeighborsJob(k, query_rows, scale)
    one_class = np.zeros(frame_of(table).rows, bool)
    with listening(progress) as listener:
        backend = backend_for(server, Watch(listener, timeout), threads)
        frame, options = _engine.described(
            table, one_class, None, None, features, carry, categorical
        )
        prepared = _engine.with_chosen_roles(frame, options, False, backend)
        found = Neighbors(*backend.neighbors(list(prepared.columns.values()), job))
    _engine.warn_about(prepared.warnings)
    return found
