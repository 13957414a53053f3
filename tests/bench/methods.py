"""Times the rest of the catalogue through Python in process, beside each method's fastest peer."""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tests.bench import checks, inputs
from tests.bench.peer import time_class
from tests.bench.python import MEDIUM, seconds
from tests.bench.run import print_row, print_titles, write_table

Timed = Mapping[str, Any]

TABLES = ("covertype", MEDIUM)
# Enough to start Python, read a table, and repeat a quick sampler.
OVERHEAD_SECONDS = 8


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
    # A random subset of this many rows, where the faster peer needs minutes for them all.
    rows: int | None = None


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
    Case("under_sampling.CondensedNearestNeighbour", 20, None, rows=3000),
    Case("under_sampling.ClusterCentroids", 3, "counts"),
    Case("over_sampling.SVMSMOTE", 1, None),
    Case("under_sampling.InstanceHardnessThreshold", 1, None),
    Case("over_sampling.SafeLevelSMOTE", 3, "counts", "Safe_Level_SMOTE"),
    Case("over_sampling.MSMOTE", 3, "counts", "MSMOTE"),
    Case("over_sampling.ProWSyn", 3, "counts", "ProWSyn"),
    Case("over_sampling.MWMOTE", 3, "counts", "MWMOTE"),
    Case("over_sampling.MDO", 3, "counts", "MDO"),
    Case("over_sampling.PolynomFitSMOTE", 3, None, "polynom_fit_SMOTE_star"),
    Case("combine.SMOTEIPF", 3, None, "SMOTE_IPF"),
]


def title(case: Case) -> str:
    arguments = ", ".join(f"{name}={value}" for name, value in case.arguments.items())
    return case.sampler.split(".")[-1] + (f"({arguments})" if arguments else "")


def compare(case: Case, ours: Timed, plain: Timed | None, patched: Timed) -> str:
    if case.same is None:
        return ""
    if case.same == "kept" and plain is None:
        # intelex's neighbours are not always the nearest, so it is no judge.
        return f"intelex's rows but for {len(np.setxor1d(ours['kept'], patched['kept']))}"
    same = np.array_equal(ours[case.same], (plain or patched)[case.same])
    checks.require(same, f"{case.sampler} and its peer differ in {case.same}")
    return "same rows" if case.same == "kept" else "counts"


def measure(case: Case, table: Path) -> list[str]:
    peer = f"smote_variants.{case.variant}" if case.variant else f"imblearn.{case.sampler}"
    patched = time_class(peer, case.arguments, "array", table, "intelex")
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
        f"**{ratio:.3g}x**",
        f"{case.target:g}x" + ("" if ratio >= case.target else " (missed)"),
        compare(case, ours, plain, patched),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="matches 'methods CLASS TABLE'")
    parser.add_argument("--seed", type=int, default=0, help="of the generated tables")
    options = parser.parse_args()
    wanted = [
        (case, name)
        for case in CASES
        for name in TABLES
        if re.search(options.pattern, f"methods {title(case)} {name}")
    ]
    if wanted:
        titles = "Class,Table,Peer,with intelex,isoclass,Ratio,Target,Checked"
        print_titles(titles.split(","))
    for case, name in wanted:
        cells = [f"`{title(case)}`", name + (f", {case.rows:,} rows of it" if case.rows else "")]
        try:
            source = inputs.load(name, options.seed)
        except inputs.MissingDataError as error:
            print_row([*cells, f"skipped: {error}"])
            continue
        if case.rows:
            source = source.sample(case.rows, random_state=options.seed, ignore_index=True)
        with tempfile.TemporaryDirectory() as folder:
            print_row(cells + measure(case, write_table(source, Path(folder))))


if __name__ == "__main__":
    main()
