"""Times the rest of the catalogue through Python in process, beside each method's fastest peer."""

import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tests.bench import checks, inputs
from tests.bench.peer import time_class
from tests.bench.python import MEDIUM
from tests.bench.run import write_table
from tests.bench.table import parse_options, print_row, print_titles, ratio_cells, seconds

Timed = Mapping[str, Any]

TABLES = ("covertype", MEDIUM)
# Enough to start Python, read a table, and repeat a quick sampler.
OVERHEAD_SECONDS = 8
PEER_SECONDS = 120 + OVERHEAD_SECONDS


@dataclass(frozen=True)
class Case:
    # A class of the isoclass package.
    sampler: str
    target: float
    # What must equal the peer's: the rows that stay, the size of each class, or nothing.
    same: Literal["kept", "counts"] | None
    # A class of smote-variants. By default, imbalanced-learn's of the same name.
    variant: str | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    # For each of TABLES, the size of a random subset, where the peer needs minutes for all rows.
    rows: tuple[int | None, int | None] = (None, None)


CASES = [
    Case("over_sampling.SMOTEN", 20, "counts"),
    Case("over_sampling.KMeansSMOTE", 3, None, arguments={"cluster_balance_threshold": 0.005}),
    Case("under_sampling.NearMiss", 3, "kept"),
    Case("under_sampling.NearMiss", 3, "kept", arguments={"version": 2}),
    Case("under_sampling.NearMiss", 3, "kept", arguments={"version": 3}),
    Case("under_sampling.OneSidedSelection", 20, None),
    Case("under_sampling.NeighbourhoodCleaningRule", 20, "kept"),
    Case("under_sampling.AllKNN", 20, "kept"),
    Case("under_sampling.RepeatedEditedNearestNeighbours", 20, "kept"),
    Case("under_sampling.CondensedNearestNeighbour", 20, None, rows=(60_000, 20_000)),
    Case("under_sampling.ClusterCentroids", 3, "counts", rows=(80_000, None)),
    Case("over_sampling.SVMSMOTE", 1, None),
    Case("under_sampling.InstanceHardnessThreshold", 1, None),
    Case("over_sampling.SafeLevelSMOTE", 3, "counts", "Safe_Level_SMOTE"),
    Case("over_sampling.MSMOTE", 3, "counts", "MSMOTE"),
    Case("over_sampling.ProWSyn", 3, "counts", "ProWSyn"),
    Case("over_sampling.MWMOTE", 3, "counts", "MWMOTE"),
    Case("over_sampling.MDO", 3, "counts", "MDO"),
    Case("over_sampling.PolynomFitSMOTE", 3, None, "polynom_fit_SMOTE_star"),
    Case("combine.SMOTEIPF", 3, None, "SMOTE_IPF", rows=(20_000, 8_000)),
]


def title(case: Case) -> str:
    arguments = ", ".join(f"{name}={value}" for name, value in case.arguments.items())
    return case.sampler.split(".")[-1] + (f"({arguments})" if arguments else "")


def compare(case: Case, ours: Timed, plain: Timed | None, patched: Timed) -> str:
    if case.same is None:
        return ""
    if case.same == "kept" and plain is None:
        # intelex's neighbours are not always the nearest, so it is no judge.
        differing = len(np.setxor1d(ours["kept"], patched["kept"]))
        return "intelex's rows" + (f" but for {differing}" if differing else "")
    same = np.array_equal(ours[case.same], (plain or patched)[case.same])
    checks.require(same, f"{case.sampler} and its peer differ in {case.same}")
    return "same rows" if case.same == "kept" else "counts"


def measure(case: Case, table: Path) -> list[str]:
    peer = f"smote_variants.{case.variant}" if case.variant else f"imblearn.{case.sampler}"
    try:
        patched = time_class(peer, case.arguments, "array", table, "intelex", PEER_SECONDS)
    except subprocess.TimeoutExpired:
        return ["", f"over {PEER_SECONDS} s"]
    try:
        # Only the faster peer counts, so this one is stopped once it has lost.
        limit = float(patched["seconds"]) + OVERHEAD_SECONDS
        plain = time_class(peer, case.arguments, "array", table, timeout=limit)
    except subprocess.TimeoutExpired:
        plain = None
    ours = time_class(f"isoclass.{case.sampler}", case.arguments, "array", table)
    ratio = min(patched["seconds"], (plain or patched)["seconds"]) / ours["seconds"]
    return [
        seconds(plain["seconds"]) if plain else "slower",
        seconds(patched["seconds"]),
        seconds(ours["seconds"]),
        *ratio_cells(ratio, case.target),
        compare(case, ours, plain, patched),
    ]


def main() -> None:
    options = parse_options(__doc__, "methods CLASS TABLE")
    wanted = [
        (case, name, rows)
        for case in CASES
        for name, rows in zip(TABLES, case.rows, strict=True)
        if options.wants("methods", title(case), name)
    ]
    if wanted:
        titles = "Class,Table,Peer,with intelex,isoclass,Ratio,Target,Checked"
        print_titles(titles.split(","))
    for case, name, rows in wanted:
        cells = [f"`{title(case)}`", name + (f", {rows:,} rows of it" if rows else "")]
        try:
            source = inputs.load(name, options.seed)
        except inputs.MissingDataError as error:
            print_row([*cells, f"skipped: {error}"])
            continue
        if rows:
            source = source.sample(rows, random_state=options.seed, ignore_index=True)
        with tempfile.TemporaryDirectory() as folder:
            print_row(cells + measure(case, write_table(source, Path(folder))))


if __name__ == "__main__":
    main()
