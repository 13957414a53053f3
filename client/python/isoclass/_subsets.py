"""isoclass.subsets."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from isoclass import _engine
from isoclass._backends import backend_for
from isoclass._backends.base import Job, Scale, Watch
from isoclass._backends.server import Server
from isoclass._column import RowIds
from isoclass._engine import Names
from isoclass._progress import Listener, listening


def subsets(
    table: Any = None,
    y: Any = None,
    *,
    label: Hashable | None = None,
    method: str = "easy_ensemble",
    seed: int = 0,
    server: str | Server | None = None,
    scale: Scale = "standard",
    features: Names = (),
    carry: Names = (),
    categorical: Names = (),
    timeout: float | None = None,
    threads: int | None = None,
    progress: bool | Listener | None = None,
) -> list[RowIds]:
    """Balanced lists of row positions, to train one model or one step on each.

    The arguments that are not listed here are those of `resample`.

    Args:
        table: Only balance_cascade reads features, so for the other methods `y` alone will do.
        method: "balanced_bagging", "easy_ensemble", "balance_cascade" or "balanced_batches", with
            any arguments as in a step: "easy_ensemble(n_subsets=20,sampling_strategy=0.5)".
    """
    job = Job(method, seed, scale, strict=False)
    with listening(progress) as listener:
        backend = backend_for(server, Watch(listener, timeout), threads)
        if table is None:
            columns = _engine.beside_labels(y)
        else:
            frame, options = _engine.described(table, y, label, None, features, carry, categorical)
            prepared = _engine.with_chosen_roles(frame, options, False, backend)
            _engine.warn_about(prepared.warnings)
            columns = list(prepared.columns.values())
        sizes, rows = backend.subsets(columns, job)
    return np.split(rows, np.cumsum(sizes)[:-1])
