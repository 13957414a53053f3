"""Over-sampling: every task gets the rows that matter, and makes its own slice of the new ones."""

import math
from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from isoclass._backends.parts import RowRange
from isoclass.errors import TooLargeError
from isoclass.spark._blocks import Batches, batches_of, gathered
from isoclass.spark._nearest import nearest
from isoclass.spark._rows import CLASS, ROW, stored
from isoclass.spark._step import Outcome, Step


def grow(step: Step) -> Outcome:
    excerpt = gathered(_rows_that_matter(step))
    try:
        # Making no rows yet, this gives the counts and the warnings.
        _, report = step.calls.resample(excerpt, 0, RowRange(0, 0))
    except TooLargeError as error:
        raise TooLargeError(
            f"the {step.size_of(step.plan.targets):,} minority rows, {excerpt.num_rows:,} with "
            f"their neighbours, must fit in one place: {error}"
        ) from None
    sizes = list(report.counts_after.values())
    added = _new_rows(step, excerpt, sum(sizes) - step.size)
    rows = step.rows.followed_by(added if step.is_last else stored(added))
    return Outcome(rows, sizes, report.warnings)


def _rows_that_matter(step: Step) -> DataFrame:
    targets = step.plan.targets
    members, count = step.rows.of_classes(targets), step.size_of(targets)
    if step.plan.neighbors == 0:
        return members
    others = nearest(step, members, count).where(~F.col(CLASS).isin(targets)).select(ROW).distinct()
    return step.rows.with_only(
        others,
        count * step.plan.neighbors,
        among=[label for label in range(len(step.plan.classes)) if label not in targets],
    ).frame


def _new_rows(step: Step, excerpt: pa.Table, count: int) -> DataFrame:
    calls, first_row = step.calls, step.first_added_row
    # Each slice searches the excerpt anew, so a large one is worth larger slices.
    size = min(max(step.block_rows, 4 * excerpt.num_rows), 8 * step.block_rows)

    def make(batches: Batches) -> Iterator[pa.Table]:
        for first in (first for batch in batches for first in batch["id"].to_pylist()):
            rows, _ = calls.resample(excerpt, first_row + first, RowRange(first, size))
            yield rows[excerpt.num_rows :]

    # Spark takes the result to have as many rows as this range, and so will not broadcast it.
    slices = max(1, math.ceil(count / size))
    numbers = step.rows.frame.sparkSession.range(slices * size, numPartitions=slices)
    firsts = numbers.where(F.col("id") % size == 0)
    return firsts.mapInArrow(lambda batches: batches_of(make(batches)), step.rows.frame.schema)
