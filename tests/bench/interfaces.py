"""What gRPC and the CLI add to the time in process, beside the least that they could add."""

import json
import subprocess
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from tests.bench import checks
from tests.bench.cases import Case
from tests.bench.rig import Rig
from tests.bench.table import print_table, progress, ratio_cells, seconds
from tests.bench.worker import PEERS_PYTHON, best_of
from tests.support.servers import BIN, Server

INTERFACES = ("grpc", "csv", "parquet")
OVERHEAD_TARGET = 1.3
SCRIPT_TARGET = 5
TITLES = (
    *("Work", "Table", "Through", "In process", "Moving the bytes", "isoclass"),
    *("Ratio to their sum", "Target", "Less start-up"),
    *("Ratio of a pandas script", "Target", "Both less start-up"),
)


def time_client(rig: Rig, case: Case, address: str = "none") -> dict[str, float]:
    """The seconds of each way that bench_client.cc takes, which also compares their results."""
    table = str(rig.table_file(case.table))
    command = [str(BIN / "isoclass-bench-client"), address, table, case.method.steps]
    times: dict[str, float] = json.loads(subprocess.check_output(command))
    return times


def time_command(*command: str | Path) -> float:
    return best_of(lambda: subprocess.run(command, check=True, capture_output=True)).seconds


@cache
def start_ups() -> tuple[float, float]:
    """Of the CLI, and of a script."""
    script = time_command(PEERS_PYTHON, "-c", "import pandas, imblearn")
    return time_command(BIN / "isoclass", "--version"), script


def time_cli(case: Case, source: Path, result: Path) -> float:
    options = ["--label", "label", "--steps", case.method.steps, "--scale", "none"]
    return time_command(BIN / "isoclass", "resample", source, "-o", result, *options)


def time_script(rig: Rig, case: Case, source: Path, result: Path, ours: float) -> float:
    """pandas reads, the faster peer resamples, and pandas writes as many rows."""
    peer = min(timed.seconds for timed in rig.time_peers(case, ours))
    made = pd.read_csv(result, engine="pyarrow")
    return peer + best_of(lambda: (pd.read_csv(source), made.to_csv(result, index=False))).seconds


def measure(rig: Rig, case: Case, interface: str) -> list[str]:
    title = [f"`{case.method.steps}`", case.table, interface]
    ours = rig.time_ours(case)
    if ours.answer is None:
        return [*title, ours.error[:60] or f"over {seconds(ours.seconds)}"]
    more = []
    if interface == "grpc":
        with Server() as server:
            times = time_client(rig, case, server.address)
        inside, moving, whole = times["in_process"], times["bare_stream"], times["remote"]
    else:
        read, write = {
            "csv": (pyarrow.csv.read_csv, pyarrow.csv.write_csv),  # type: ignore[attr-defined]
            "parquet": (pyarrow.parquet.read_table, pyarrow.parquet.write_table),
        }[interface]
        source, result = (rig.folder / f"{name}.{interface}" for name in ("source", "result"))
        write(pa.Table.from_pandas(rig.table(case.table)), source)
        times = time_client(rig, case)
        inside, whole = times["in_process"], time_cli(case, source, result)
        made = read(result)
        checks.require(len(made) == times["rows"], f"{case} has other rows through the CLI")
        moving = best_of(lambda: (read(source), write(made, result))).seconds
        own_start, script_start = start_ups()
        more = [f"{(whole - own_start) / (inside + moving):.3g}x"]
        if interface == "csv" and case.method.peer == "imblearn":
            script = time_script(rig, case, source, result, inside)
            more += ratio_cells((script + script_start) / whole, SCRIPT_TARGET)
            more.append(f"{script / (whole - own_start):.3g}x")
        source.unlink()
        result.unlink()
    return [
        *title,
        *map(seconds, (inside, moving, whole)),
        *ratio_cells(whole / (inside + moving), OVERHEAD_TARGET, at_most=True),
        *more,
    ]


def run(rig: Rig, cases: Sequence[tuple[Case, str]]) -> None:
    rows = []
    for case, interface in cases:
        name = f"{case.method.steps} {case.table}"
        rows.append(rig.once(interface, name, partial(measure, rig, case, interface)))
        progress(rows[-1])
    print_table(TITLES, rows)
