"""The nearest rows in the whole table: every block answers, and Spark keeps the best."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from isoclass.spark._blocks import gathered, map_blocks, map_pairs, packed
from isoclass.spark._calls import Calls
from isoclass.spark._rows import CLASS, ROW, stored
from isoclass.spark._step import Step

_ANSWERS = f"query long, {ROW} long, {CLASS} int, foreign boolean, distance double"


def nearest(step: Step, queries: DataFrame, count: int) -> DataFrame:
    """For each of `count` rows, as `query`: the ROW, CLASS and `foreign` of its plan's nearest."""
    calls, k = step.calls, step.plan.neighbors
    queries, everyone = queries.select(calls.measured), step.rows.frame.select(calls.measured)
    # Half a block, or less if the lists are long.
    most_queries = max(1, step.block_rows * 8 // max(16, k))
    if count <= most_queries:
        table = gathered(queries)
        answers = map_blocks(
            everyone, step.block_rows, lambda blocks: _answers(calls, k, table, blocks), _ANSWERS
        )
    else:
        answers = map_pairs(
            packed(queries, count, most_queries),
            packed(everyone, step.size, step.block_rows),
            lambda asking, block: next(_answers(calls, k, asking, [block])),
            _ANSWERS,
        )
    # The core's order.
    place = F.row_number().over(Window.partitionBy("query").orderBy("distance", "foreign", ROW))
    best = answers.withColumn("place", place).where(F.col("place") <= k)
    return stored(best.drop("place", "distance"))


def _answers(
    calls: Calls, k: int, queries: pa.Table, blocks: Iterable[pa.Table]
) -> Iterator[pa.Table]:
    """Leaves out what the blocks so far have already beaten."""
    numbers, classes = queries[ROW].to_numpy(), queries[CLASS].to_numpy()
    # One more than k, as a query may find itself.
    least = np.full((queries.num_rows, k + 1), np.inf)
    for block in blocks:
        found, distances = calls.nearest(queries, block, k + 1)
        least = np.sort(np.hstack([least, distances]))[:, : k + 1]
        rows = block[ROW].to_numpy()[found]
        hopeful = (distances <= least[:, -1:]) & (rows != numbers[:, None])
        asking, found_classes = np.nonzero(hopeful)[0], block[CLASS].to_numpy()[found[hopeful]]
        yield pa.table(
            {
                "query": numbers[asking],
                ROW: rows[hopeful],
                CLASS: found_classes,
                "foreign": found_classes != classes[asking],
                "distance": distances[hopeful],
            }
        )
