"""Times isoclass beside its fastest peers, checks the answers, and prints the worst ratios first.

Without a pattern or --all, it runs a selection that takes about ten minutes on two cores.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.bench import inputs, interfaces, methods, nearest, scaling
from tests.bench.cases import SMALL, USUAL, Case, matrix
from tests.bench.rig import Rig

# These have their own cases and peers. A pattern reaches one if it starts with its word.
OTHER_PARTS = {"clients": "clients", "tune": "tuning", "spark": "spark"}

NAMES = """Cases are named "INTERFACE METHOD TABLE", through python, grpc, csv or parquet;
"nearest TABLE"; "threads METHOD TABLE"; "memory METHOD TABLE"; "clients"; "tune ..."; and
"spark ..."."""


def is_selected(part: str, case: Case) -> bool:
    if part == "python":
        return case.is_headline or (case.table == SMALL and case.method.peer == "imblearn")
    if part in interfaces.INTERFACES:
        return case.table == USUAL and case.method.name in ("smote", "enn")
    return case.method.name == "enn"


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__, epilog=NAMES)
    parser.add_argument("pattern", nargs="?", default="", help="run every case that matches")
    parser.add_argument("--all", action="store_true", help="run everything, which takes many hours")
    parser.add_argument("--seed", type=int, default=0, help="of the generated tables")
    parser.add_argument(
        "--patience",
        type=float,
        default=60,
        metavar="SECONDS",
        help="stop a peer after this long, if it has lost by twice the target",
    )
    parser.add_argument(
        "--resume", type=Path, metavar="FOLDER", help="keep results here, and skip those it has"
    )
    return parser.parse_args()


def run_matrix(options: argparse.Namespace, rig: Rig) -> None:
    def wants(name: str, table: str, selected: bool) -> bool:
        if table in inputs.PUBLIC and "ISOCLASS_DATA" not in os.environ:
            return False
        if options.pattern:
            return bool(re.search(options.pattern, f"{name} {table}"))
        return options.all or selected

    def among(part: str, cases: list[Case]) -> list[Case]:
        return [
            c for c in cases if wants(f"{part} {c.method.steps}", c.table, is_selected(part, c))
        ]

    methods.run(rig, among("python", matrix()))
    nearest.run(rig, [table for table in nearest.TABLES if wants("nearest", table, True)])
    interfaces.run(
        rig, [(case, each) for each in interfaces.INTERFACES for case in among(each, matrix())]
    )
    scaling.run(rig, among("threads", scaling.THREAD_CASES), among("memory", scaling.MEMORY_CASES))


def main() -> None:
    options = parse()
    if "ISOCLASS_DATA" not in os.environ:
        print("Public tables are skipped: ISOCLASS_DATA is not set", file=sys.stderr)
    # So that the workers are stopped too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Rig(options.resume or Path(scratch), options.seed, options.patience)) as rig,
    ):
        run_matrix(options, rig)
    for word, module in OTHER_PARTS.items():
        if options.all or options.pattern.lstrip("^").startswith(word):
            arguments = [options.pattern] + ([] if word == "spark" else [f"--seed={options.seed}"])
            subprocess.run([sys.executable, "-m", f"tests.bench.{module}", *arguments], check=True)


if __name__ == "__main__":
    main()
