"""Runs steps one after another on a whole table, each in the way that the core plans."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pyarrow as pa

from isoclass.errors import IsoclassWarning
from isoclass.report import Report, StepReport
from isoclass.spark._calls import Calls
from isoclass.spark._cleaning import clean
from isoclass.spark._growing import grow
from isoclass.spark._rows import Rows, is_added
from isoclass.spark._shrinking import draw, rank
from isoclass.spark._step import Outcome, Step

_WAYS: dict[str, Callable[[Step], Outcome]] = {
    "unspecified": lambda step: Outcome(step.rows, step.plan.sizes_after, step.plan.warnings),
    "grow": grow,
    "draw": draw,
    "rank": rank,
    "clean": clean,
}


def run_steps(
    rows: Rows, calls: Calls, classes: pa.Table, methods: list[str], block_rows: int
) -> tuple[Rows, Report]:
    """`classes` has a row of each, to plan with."""
    labels, sizes = calls.whole.labels, calls.whole.original_sizes
    reports: list[StepReport] = []
    warnings: dict[IsoclassWarning, None] = {}
    added = 0
    for index, method in enumerate(methods):
        start = time.perf_counter()
        own = replace(calls, whole=replace(calls.whole, step=index, sizes=sizes))
        plan = own.plan(classes)
        step = Step(index, rows, own, plan, partial(own.plan, classes), block_rows)
        rows, after, found = _WAYS[plan.way](step)
        if plan.way == "grow":
            added += sum(after) - sum(sizes)
        elif added > 0 or any(len(draws.repeats) > 0 for draws in plan.draws):
            added = rows.frame.where(is_added()).count()
        warnings |= dict.fromkeys(found)
        old, new = (dict(zip(labels, each, strict=True)) for each in (sizes, after))
        reports.append(StepReport(method, old, new, time.perf_counter() - start))
        sizes = after
    return rows, Report(reports, list(warnings), 0, sum(sizes) - added, added, seconds=0)
