"""Hands rows to a function in blocks that fit a server: one block at a time, or every pair."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from isoclass.spark._rows import ROW, stored

Batches = Iterable[pa.RecordBatch]

# Spark's own default.
_BATCH_ROWS = 10_000


def in_order(table: pa.Table) -> pa.Table:
    return table if (np.diff(table[ROW]) > 0).all() else table.sort_by(ROW)


def gathered(frame: DataFrame) -> pa.Table:
    """On the driver. A function that refers to the table has Spark broadcast it."""
    return in_order(frame.toArrow()).combine_chunks()


def batches_of(tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
    for table in tables:
        yield from table.to_batches(_BATCH_ROWS)


def map_blocks(
    frame: DataFrame,
    rows: int,
    work: Callable[[Iterator[pa.Table]], Iterable[pa.Table]],
    schema: str,
) -> DataFrame:
    """Calls `work` once for each partition, with its blocks of at most that many rows."""
    return frame.mapInArrow(lambda batches: batches_of(work(_blocks(batches, rows))), schema)


def packed(frame: DataFrame, count: int, rows: int) -> DataFrame:
    """The `count` rows of a frame as blocks of about `rows`, each one cell of one partition."""

    def pack(blocks: Iterator[pa.Table]) -> Iterator[pa.Table]:
        for block in blocks:
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, block.schema) as stream:
                stream.write_table(block)
            yield pa.table({"block": [sink.getvalue().to_pybytes()]})

    spread = frame.repartition(math.ceil(count / rows), ROW)
    return stored(map_blocks(spread, 2 * rows, pack, "block binary"))


def map_pairs(
    left: DataFrame, right: DataFrame, work: Callable[[pa.Table, pa.Table], pa.Table], schema: str
) -> DataFrame:
    """Calls `work` with each block of one packed frame and each of another."""

    def unpack(batches: Batches) -> Iterator[pa.Table]:
        for batch in batches:
            for pair in zip(*batch.columns, strict=True):
                yield work(*(pa.ipc.open_stream(one.as_buffer()).read_all() for one in pair))

    # Each task reads its two blocks where they are stored. No side passes through the driver.
    pairs = left.toDF("left").hint("shuffle_replicate_nl").crossJoin(right.toDF("right"))
    return pairs.mapInArrow(lambda batches: batches_of(unpack(batches)), schema)


def _blocks(batches: Batches, rows: int) -> Iterator[pa.Table]:
    held: list[pa.RecordBatch] = []
    room = rows
    for batch in batches:
        while batch.num_rows >= room:
            yield in_order(pa.Table.from_batches([*held, batch[:room]]))
            batch, held, room = batch[room:], [], rows
        held.append(batch)
        room -= batch.num_rows
    if room < rows:
        yield in_order(pa.Table.from_batches(held))
