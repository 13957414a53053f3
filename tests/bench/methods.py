"""Each method's Python class in process, beside its peer."""

import statistics
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tests.bench import checks, inputs
from tests.bench.cases import MEAN_FROM_ROWS, MEAN_TARGET, Case
from tests.bench.rig import Rig
from tests.bench.table import print_table, progress, ratio_cells, seconds
from tests.bench.worker import Timed

TITLES = ("Work", "Table", "Peer", "with intelex", "isoclass", "Ratio", "Target", "Checked")


class Row(NamedTuple):
    # None without a peer that took the table.
    ratio: float | None
    cells: list[str]


def time_cell(timed: Timed) -> str:
    if timed.error:
        return "fails"
    return seconds(timed.seconds) if timed.answer else f"over {seconds(timed.seconds)}"


def compared(peers: Sequence[Timed], ours: Timed, target: float) -> Row:
    times = [time_cell(timed) for timed in (*peers, ours)]
    best = min(peers, key=lambda timed: timed.seconds)
    if best.error or ours.answer is None:
        return Row(None, [*times, "", "", ours.error or best.error[:60]])
    ratio = best.seconds / ours.seconds
    cells = ratio_cells(ratio, target)
    return Row(ratio, [*times, ("" if best.answer else "over ") + cells[0], cells[1]])


def measure(rig: Rig, case: Case) -> Row:
    title = [f"`{case.method.steps}`", case.table]
    ours = rig.time_ours(case)
    if case.method.peer is None or ours.answer is None:
        return Row(None, [*title, "", "", time_cell(ours), "", "", ours.error[:60]])
    plain, patched = rig.time_peers(case, ours.seconds)
    ratio, cells = compared((plain, patched), ours, case.target)
    if ratio is not None:
        found = [checks.against_peers(case, ours.answer, plain.answer, patched.answer)]
        if case.is_headline and case.method.same != "kept":
            source = rig.table(case.table)
            found += checks.check_new_rows(case.method.name, source, plain.answer or patched.answer)
        cells.append(", ".join(filter(None, found)))
    return Row(ratio, title + cells)


def run(rig: Rig, cases: Sequence[Case]) -> None:
    rows = []
    for case in cases:
        name = f"{case.method.steps} {case.table}"
        rows.append(rig.once("methods", name, partial(measure, rig, case)))
        progress(rows[-1].cells)
    print_table(TITLES, [row.cells for row in sorted(rows, key=lambda row: row.ratio or 1e99)])
    if ratios := [
        row.ratio
        for case, row in zip(cases, rows, strict=True)
        if row.ratio and case.method.searches and inputs.rows_of(case.table) >= MEAN_FROM_ROWS
    ]:
        mean = ratio_cells(statistics.geometric_mean(ratios), MEAN_TARGET)
        work = f"{len(ratios)} cases that search, from {MEAN_FROM_ROWS:,} rows up"
        print_table(["Geometric mean of", "Ratio", "Target"], [[work, *mean]])
