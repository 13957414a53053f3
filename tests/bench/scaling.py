"""How time falls with a second thread, and how memory grows with ten times the rows."""

import warnings
from collections.abc import Sequence
from functools import partial

import isoclass
from tests.bench import inputs
from tests.bench.cases import LARGE, METHODS, USUAL, Case
from tests.bench.rig import Rig
from tests.bench.table import print_table, progress, ratio_cells, seconds
from tests.bench.worker import best_of
from tests.support.servers import Server

THREAD_CASES = [
    Case(METHODS[steps], table)
    for steps, table in (
        ("tomek_links", USUAL),
        ("enn", USUAL),
        ("enn", "covertype"),
        ("smote_enn", "generated 50,000 x 32"),
        ("smote_enn", "covertype"),
        ("svm_smote", USUAL),
        ("borderline_smote", LARGE),
        ("smote", LARGE),
    )
]
THREAD_TARGET = 1.8
# The two thread counts take turns, so that a busy spell on the machine does not fall on one alone.
ROUNDS = 5

MEMORY_CASES = [
    Case(METHODS[steps], USUAL) for steps in ("smote", "borderline_smote", "near_miss(version=1)")
] + [
    Case(METHODS["enn"], "generated 100,000 x 8"),
    Case(METHODS["smote_enn"], "generated 100,000 x 8"),
]
GROWTH = 10


def threads(rig: Rig, case: Case) -> list[str]:
    table = rig.table(case.table)
    work = partial(isoclass.resample, table, label="label", steps=case.method.steps, scale="none")
    with warnings.catch_warnings(action="ignore"):
        rounds = [
            [best_of(partial(work, threads=count)).seconds for count in (1, 2)]
            for _ in range(ROUNDS)
        ]
    one, two = map(min, zip(*rounds, strict=True))
    return [seconds(one), seconds(two), *ratio_cells(one / two, THREAD_TARGET)]


def memory(rig: Rig, case: Case) -> list[str]:
    """A fresh server's peak resident memory, less what it held before the call."""
    rows = inputs.rows_of(case.table)
    peaks = []
    for name in (case.table, case.table.replace(f"{rows:,}", f"{GROWTH * rows:,}")):
        with Server() as server, warnings.catch_warnings(action="ignore"):
            idle = server.peak_bytes()
            steps, table = case.method.steps, rig.table(name)
            isoclass.resample(table, label="label", steps=steps, server=server.address)
            peaks.append(server.peak_bytes() - idle)
    sizes = [f"{peak / 1e6:.0f} MB" for peak in peaks]
    return [*sizes, *ratio_cells(peaks[1] / peaks[0], GROWTH, at_most=True)]


def run(rig: Rig, thread_cases: Sequence[Case], memory_cases: Sequence[Case]) -> None:
    for measure, cases, titles in (
        (threads, thread_cases, ["One thread", "Two threads"]),
        (memory, memory_cases, ["Memory", f"At {GROWTH} times the rows"]),
    ):
        rows = []
        for case in cases:
            name = f"{case.method.steps} {case.table}"
            cells = rig.once(measure.__name__, name, partial(measure, rig, case))
            rows.append([f"`{case.method.steps}`", case.table, *cells])
            progress(rows[-1])
        print_table(["Work", "Table", *titles, "Ratio", "Target"], rows)
