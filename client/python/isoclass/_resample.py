"""isoclass.resample, and its result."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from isoclass import _engine
from isoclass._backends import backend_for
from isoclass._backends.base import Job, Output, Scale, Watch
from isoclass._backends.server import Server
from isoclass._engine import Names
from isoclass._progress import Listener, listening
from isoclass._tables.detect import table_like


class Result:
    """A resampled table.

    Attributes:
        data: The real rows that stay, in input order, and then the added rows, with the type and
            dtypes of the input. A pair if `y` was given.
        report: Roles, class counts, priors, warnings and timings.
    """

    def __init__(self, data: Any, output: Output) -> None:
        self.data = data
        self.report = output.report
        self._parents = output.parents
        self._partners = output.partners

    @cached_property
    def lineage(self) -> Any:
        """`_synthetic`, `_parent` and `_partner` for each row of `data`.

        Parents and partners are positions in the input, from 0. This is a pandas or Polars data
        frame if the input was one, and otherwise an Arrow table.
        """
        lineage = {
            "_synthetic": np.arange(len(self._parents)) >= self.report.kept_rows,
            "_parent": self._parents.astype(np.int64),
            "_partner": pa.array(self._partners.astype(np.int64), mask=self._partners < 0),
        }
        table = self.data[0] if isinstance(self.data, tuple) else self.data
        return table_like(table, pa.table(lineage))

    def __repr__(self) -> str:
        return repr(self.report)

    def _repr_html_(self) -> str:
        return self.report._repr_html_()


def resample(
    table: Any,
    y: Any = None,
    *,
    label: Hashable | None = None,
    steps: str = "smote",
    seed: int = 0,
    server: str | Server | None = None,
    scale: Scale = "standard",
    features: Names = (),
    carry: Names = (),
    categorical: Names = (),
    group: Hashable | None = None,
    strict: bool = False,
    timeout: float | None = None,
    threads: int | None = None,
    progress: bool | Listener | None = None,
) -> Result:
    """Rebalances the classes of a table. Give it training rows only, after any split.

    Args:
        table: A pandas or Polars data frame; an Arrow table, record batch or reader; or a NumPy or
            SciPy matrix, whose columns are named by their positions.
        y: The labels, if the table does not hold them.
        label: The column that holds the labels.
        steps: The methods to run, such as "smote(k_neighbors=3),enn".
        seed: The same table, steps and seed give the same result, on either back end.
        server: HOST:PORT or a `Server`. By default ISOCLASS_SERVER, or else this process.
        scale: "standard" weights each column by 1 / its variance in distances; "none" does not.
        features: The only features, beside `categorical`. By default, every column that does not
            look like a key or a time.
        carry: Columns that take no part; a new row takes its parent's value.
        categorical: Features that hold categories, whatever their type.
        group: A column, each of whose values is resampled on its own.
        strict: Makes every warning a `StrictWarningError`.
        timeout: Seconds for the whole job, with any retries.
        threads: The most threads to use in this process. By default, one for each processor.
        progress: Whether a long call shows its progress on standard error, which by default it
            does in terminals and notebooks; or a function to call with each `Progress`.

    Raises:
        IsoclassError: One of its subclasses. There is never a partial result.
    """
    job = Job(steps, seed, scale, bool(strict))
    with listening(progress) as listener:
        backend = backend_for(server, Watch(listener, timeout), threads)
        frame, options = _engine.described(table, y, label, group, features, carry, categorical)
        prepared = _engine.with_chosen_roles(frame, options, job.strict, backend)
        result = Result(*_engine.run(prepared, job, backend))
    _engine.warn_about(result.report.warnings)
    return result
