"""What each way of running a step is given, and what it answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from isoclass._backends.parts import StepPlan
from isoclass.errors import IsoclassWarning
from isoclass.spark._blocks import in_order, map_blocks
from isoclass.spark._calls import Calls, stack
from isoclass.spark._rows import CLASS, FIRST_ADDED_ROW, ROW, Rows

# More than a step can add.
_NUMBERS_PER_STEP = 1 << 48


@dataclass(frozen=True)
class Step:
    index: int
    rows: Rows
    calls: Calls
    plan: StepPlan
    # Plans the step again, given a cleaner's losses.
    plan_with: Callable[[Sequence[int]], StepPlan]
    block_rows: int

    @property
    def is_last(self) -> bool:
        return self.index == len(self.plan.methods) - 1

    @property
    def first_added_row(self) -> int:
        return FIRST_ADDED_ROW + self.index * _NUMBERS_PER_STEP

    def size_of(self, classes: Sequence[int]) -> int:
        return sum(self.calls.whole.sizes[label] for label in classes)

    @property
    def size(self) -> int:
        return sum(self.calls.whole.sizes)

    def measured(self, classes: Sequence[int]) -> DataFrame:
        return self.rows.of_classes(classes).select(self.calls.measured)

    def scored(self, frame: DataFrame, company: pa.Table) -> DataFrame:
        """ROW, CLASS and any `score` of the rows that the core lists in a block with `company`."""
        calls = self.calls

        def score(blocks: Iterator[pa.Table]) -> Iterator[pa.Table]:
            for block in blocks:
                others = company.filter(~np.isin(company[ROW], block[ROW]))
                excerpt = in_order(stack(block, others))
                rows, scores = calls.score(excerpt)
                listed = excerpt.select([ROW, CLASS]).take(rows)
                listed = listed.append_column("score", [np.resize(scores, len(rows))])
                yield listed.filter(np.isin(listed[ROW], block[ROW]))

        return map_blocks(frame, self.block_rows, score, f"{ROW} long, {CLASS} int, score double")


class Outcome(NamedTuple):
    rows: Rows
    sizes: Sequence[int]
    warnings: Sequence[IsoclassWarning]
