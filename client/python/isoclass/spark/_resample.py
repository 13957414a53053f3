"""isoclass.spark.resample."""

import os
import re
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from pyspark.sql import DataFrame

from isoclass import _engine, errors
from isoclass._backends.base import Job, Scale
from isoclass._backends.server import Server
from isoclass._engine import Names
from isoclass.errors import InvalidArgumentError
from isoclass.report import Report
from isoclass.spark._job import SparkJob
from isoclass.spark._rows import Input, check_lineage_names


def resample(
    frame: DataFrame,
    *,
    label: str,
    steps: str = "smote",
    seed: int = 0,
    server: str | Sequence[str] | Server | None = None,
    scale: Scale = "standard",
    features: Names = (),
    carry: Names = (),
    categorical: Names = (),
    group: str | None = None,
    strict: bool = False,
    key: str | None = None,
    lineage: bool = False,
    on_report: Callable[[Report], object] | None = None,
    block_rows: int | None = None,
) -> DataFrame:
    """Rebalances the classes of a Spark DataFrame. Give it training rows only, after any split.

    The work is done now, but for the last step's new rows, which are made whenever they are read.

    Args:
        server: HOST:PORT, a list of them, or a `Server`. By default ISOCLASS_SERVER, or else the
            isoclass-native wheel on the driver and on each executor.
        key: A column of distinct values, which orders the rows and names them in the lineage. By
            default the frame's own order does, with positions from 0.
        lineage: Adds the columns `_synthetic`, `_parent` and `_partner`.
        on_report: Called with the `Report`.
        block_rows: The most rows in a block. By default, what suits a server with 512 MiB.

    The other arguments are those of `isoclass.resample`.

    Returns:
        The real rows that stay, in order, and then the added rows, with the schema of `frame`.
    """
    start = time.perf_counter()
    if not isinstance(frame, DataFrame):
        raise InvalidArgumentError(f"frame must be a Spark DataFrame, not a {type(frame).__name__}")
    if block_rows is not None and not (isinstance(block_rows, int) and block_rows >= 100):
        raise InvalidArgumentError(f"block_rows must be at least 100, not {block_rows!r}")
    if lineage:
        check_lineage_names(frame.columns)
    empty = frame.limit(0).toArrow()
    _, options = _engine.described(empty, None, label, group, features, carry, categorical)
    job = SparkJob(_pool(server), Job(steps, seed, scale, bool(strict)), empty.schema, options, key)
    table = Input(frame, job.key)
    with _typed_errors(table):
        rows, report = job.run(table.frame, block_rows)
    _engine.warn_about(report.warnings)
    if on_report is not None:
        on_report(replace(report, seconds=time.perf_counter() - start))
    return table.result(rows, lineage)


def _pool(server: str | Sequence[str] | Server | None) -> Server | None:
    """Settled on the driver, so that every executor calls the same servers."""
    server = server or os.environ.get("ISOCLASS_SERVER")
    if not server:
        return None
    if isinstance(server, Server):
        return server
    if isinstance(server, str):
        if "," not in server or server.startswith(("ipv4:", "ipv6:")):
            return Server(server)
        server = server.split(",")
    # gRPC takes a list only as numbers.
    addresses = []
    for host, _, port in (each.strip().rpartition(":") for each in server):
        try:
            addresses.append(f"{socket.gethostbyname(host)}:{int(port)}")
        except (OSError, ValueError) as error:
            raise InvalidArgumentError(f"server '{host}:{port}' cannot be found: {error}") from None
    return Server("ipv4:" + ",".join(addresses))


@contextmanager
def _typed_errors(table: Input) -> Iterator[None]:
    """Raises a task's error as the driver would, and names a row as its user would."""
    try:
        yield
    except Exception as error:
        kind, message = type(error), str(error)
        if found := re.search(r"^isoclass\.errors\.(\w+): (.*)$", message, re.MULTILINE):
            kind, message = getattr(errors, found[1]), found[2]
        elif not isinstance(error, InvalidArgumentError):
            raise
        message = re.sub(r"\brow #(\d+)", lambda m: f"row {table.name_of(int(m[1]))}", message)
        raise kind(message) from None
