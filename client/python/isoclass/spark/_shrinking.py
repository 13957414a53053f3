"""Under-sampling to a size: by the core's draws, or by its scores."""

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as F

from isoclass.spark._blocks import gathered
from isoclass.spark._rows import CLASS, ROW, ranked, stored
from isoclass.spark._step import Outcome, Step


def draw(step: Step) -> Outcome:
    plan = step.plan
    kept = [(draws.label, draws.kept) for draws in plan.draws]
    repeats = [(draws.label, draws.repeats) for draws in plan.draws]
    kept_count, repeat_count = (sum(len(ranks) for _, ranks in part) for part in (kept, repeats))
    drawn = pa.table(
        {
            CLASS: np.concatenate([np.full(len(ranks), label) for label, ranks in kept + repeats]),
            "rank": np.concatenate([ranks for _, ranks in kept + repeats]),
            # Counts the repeats from 0, and is negative for a row that stays.
            "copy": np.arange(-kept_count, repeat_count),
        }
    )
    members = step.rows.of_classes(plan.targets).select(ROW, CLASS)
    members = ranked(members, F.shiftright(ROW, 20), [ROW])
    chosen = members.join(members.sparkSession.createDataFrame(drawn), [CLASS, "rank"])
    chosen = stored(chosen.select(ROW, "copy"))

    is_copy = F.col("copy") >= 0
    rows = step.rows.with_only(chosen.where(~is_copy), kept_count, among=plan.targets)
    if repeat_count > 0:
        copies = step.rows.joined(chosen.where(is_copy), repeat_count)
        copies = copies.withColumn(ROW, step.first_added_row + F.col("copy")).drop("copy")
        rows = rows.followed_by(stored(copies.orderBy(ROW)))
    return Outcome(rows, plan.sizes_after, plan.warnings)


def rank(step: Step) -> Outcome:
    plan = step.plan
    minority = gathered(step.measured([plan.minority]))
    scored = stored(step.scored(step.measured(plan.targets), minority))
    bucket = F.floor(65_536 * F.log(F.col("score") + 1e-300))
    size = F.get(F.lit(plan.sizes_after), F.col(CLASS))
    best = stored(ranked(scored, bucket, ["score", ROW]).where(F.col("rank") < size).select(ROW))
    count = sum(plan.sizes_after[label] for label in plan.targets)
    rows = step.rows.with_only(best, count, among=plan.targets)
    return Outcome(rows, plan.sizes_after, plan.warnings)
