"""Times isoclass beside imbalanced-learn, alone and with intelex, and checks the answers."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tests.bench import checks, inputs
from tests.bench.peer import time_class
from tests.bench.table import parse_options, print_row, print_titles, ratio_cells
from tests.support.servers import BIN, Server

REPEATS = 5


@dataclass(frozen=True)
class Case:
    method: str
    table: str
    # The least ratio to the faster peer that the project aims for.
    target: float


CASES = [
    Case("tomek_links", "generated 100,000 x 32", 40),
    Case("enn", "generated 100,000 x 32", 25),
    Case("tomek_links", "covertype", 8),
    Case("enn", "covertype", 8),
    Case("smote_enn", "generated 50,000 x 32", 6),
    Case("smote_enn", "covertype", 6),
    Case("borderline_smote", "generated 1,000,000 x 32", 3),
    Case("smote", "generated 1,000,000 x 32", 1),
    Case("smote_nc", "adult", 30),
]


PEERS = {
    "borderline_smote": "over_sampling.BorderlineSMOTE",
    "enn": "under_sampling.EditedNearestNeighbours",
    "smote": "over_sampling.SMOTE",
    "smote_enn": "combine.SMOTEENN",
    "smote_nc": "over_sampling.SMOTENC",
    "tomek_links": "under_sampling.TomekLinks",
}


def time_peer(flavour: str, method: str, table: Path) -> checks.PeerResult:
    layout = "frame" if method == "smote_nc" else "array"
    return time_class(f"imblearn.{PEERS[method]}", {}, layout, table, flavour)


def write_table(source: pd.DataFrame, folder: Path) -> Path:
    table = folder / "table.arrow"
    source.to_feather(table, compression="uncompressed", chunksize=len(source))
    return table


def time_client(server: Server, steps: str, table: Path) -> tuple[float, pd.DataFrame]:
    result = table.with_name("result.arrow")
    client = BIN / "isoclass-bench-client"
    times = subprocess.check_output([client, server.address, table, steps, str(REPEATS), result])
    return min(map(float, times.split())), pd.read_feather(result)


def measure(case: Case, seed: int, folder: Path) -> list[str]:
    source = inputs.load(case.table, seed)
    table = write_table(source, folder)
    plain, patched = (time_peer(flavour, case.method, table) for flavour in ("plain", "intelex"))
    with Server() as server:
        seconds, result = time_client(server, case.method, table)
        peak = server.peak_bytes()
        checked = checks.check(
            case.method, source, result, plain, lambda steps: time_client(server, steps, table)[1]
        )
    ratio = min(float(plain["seconds"]), float(patched["seconds"])) / seconds
    return [
        f"`{case.method}`",
        case.table,
        *(f"{time:.3g} s" for time in (plain["seconds"], patched["seconds"], seconds)),
        *ratio_cells(ratio, case.target),
        f"{table.stat().st_size / 1e6:.0f} MB",
        f"{peak / 1e6:.0f} MB",
        checked,
    ]


def main() -> None:
    options = parse_options(__doc__, "METHOD TABLE")

    titles = "Work,Table,imbalanced-learn,with intelex,isoclass,Ratio,Target,Input,Server,Checked"
    print_titles(titles.split(","))
    for case in CASES:
        if not options.wants(case.method, case.table):
            continue
        with tempfile.TemporaryDirectory() as folder:
            try:
                print_row(measure(case, options.seed, Path(folder)))
            except inputs.MissingDataError as error:
                print_row([f"`{case.method}`", case.table, f"skipped: {error}"])


if __name__ == "__main__":
    main()
