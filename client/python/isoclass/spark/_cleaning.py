"""Cleaning: finds the rows that might go, and shows each to the core with its nearest rows."""

import math

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from isoclass.spark._blocks import gathered, in_order
from isoclass.spark._nearest import nearest
from isoclass.spark._rows import CLASS, ROW, stored
from isoclass.spark._step import Outcome, Step


def clean(step: Step) -> Outcome:
    condemned = _condemned(step)
    losses = [0] * len(step.plan.classes)
    for label, count in condemned.groupBy(CLASS).count().collect():
        losses[label] = count
    plan = step.plan_with(losses)
    shrinking = [c for c in plan.targets if plan.sizes_after[c] < step.size_of([c])]
    removed = condemned.where(F.col(CLASS).isin(shrinking))
    rows = step.rows.without(removed, step.size - sum(plan.sizes_after))
    return Outcome(rows, plan.sizes_after, plan.warnings)


def _condemned(step: Step) -> DataFrame:
    """ROW and CLASS."""
    suspects, count = _suspects(step)
    nobody = step.rows.frame.select(ROW, CLASS).limit(0)
    if count == 0:
        return nobody
    # No cleaner removes a row that has only its own class around it.
    found = nearest(step, suspects, count)
    disputed = found.where("foreign").select("query").distinct()
    count = disputed.count()
    if count == 0:
        return nobody
    edges = found.join(disputed, "query")
    evidence = edges.select("query", ROW)
    if not step.plan.mutual:
        return _judged(step, evidence, count * step.plan.neighbors)

    partners = step.rows.joined(edges.select(ROW), count, "semi")
    beyond = nearest(step, partners, count).select(F.col("query").alias("partner"), ROW)
    evidence = evidence.union(
        evidence.toDF("query", "partner").join(beyond, "partner").drop("partner")
    )
    linked = _judged(step, evidence, 2 * count)
    other_ends = edges.join(linked.select(F.col(ROW).alias("query")), "query")
    return stored(linked.union(other_ends.select(ROW, CLASS)).distinct())


def _suspects(step: Step) -> tuple[DataFrame, int]:
    """Rows whose nearest have to be found, and their number."""
    plan = step.plan
    rest = [label for label in range(len(plan.classes)) if label != plan.majority]
    if plan.mutual:
        # Every pair has an end outside the majority.
        return step.measured(rest), step.size_of(rest)
    if plan.majority not in plan.targets or step.size_of(rest) > step.block_rows:
        return step.measured(plan.targets), step.size_of(plan.targets)
    majority, count = _suspects_in_majority(step, gathered(step.measured(rest)))
    others = [label for label in plan.targets if label != plan.majority]
    return majority.union(step.measured(others)), count + step.size_of(others)


def _suspects_in_majority(step: Step, rest: pa.Table) -> tuple[DataFrame, int]:
    """A row that stays beside all of the `rest` and just some of its own class, stays beside all.

    The others crowd around the rest, so in blocks of their own they clear more of each other.
    """
    suspects, count = step.measured([step.plan.majority]), step.size_of([step.plan.majority])
    while rest.num_rows >= step.plan.neighbors:
        listed = stored(step.scored(suspects, rest).select(ROW))
        count, before = listed.count(), count
        suspects = step.rows.joined(listed, count).select(step.calls.measured)
        if count <= step.block_rows or count > 0.75 * before:
            break
        suspects = suspects.repartition(math.ceil(1.1 * count / step.block_rows), ROW)
    return suspects, count


def _judged(step: Step, evidence: DataFrame, count: int) -> DataFrame:
    """ROW and CLASS of each `query` that the core condemns when it sees the `count` ROWs too."""
    calls = step.calls

    def judge(excerpt: pa.Table) -> pa.Table:
        excerpt = in_order(excerpt)
        listed = excerpt.select([ROW, CLASS, "asks"]).take(calls.score(excerpt)[0])
        return listed.filter(listed["asks"]).drop_columns("asks")

    members = evidence.union(evidence.select("query", "query"))
    batch = F.pmod(F.xxhash64("query"), F.lit(math.ceil(2 * count / step.block_rows)))
    asks = F.bool_or(F.col(ROW) == F.col("query")).alias("asks")
    asking = members.groupBy(batch.alias("batch"), ROW).agg(asks)
    excerpts = step.rows.joined(asking, 2 * count).select(*calls.measured, "batch", "asks")
    return stored(excerpts.groupBy("batch").applyInArrow(judge, f"{ROW} long, {CLASS} int"))
