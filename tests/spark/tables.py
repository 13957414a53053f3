"""Tables for Spark, and the comparison with one machine."""

import dataclasses
import warnings

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import isoclass

BLOCK_ROWS = 400


def mixed_table(sizes=(1100, 70, 30), seed=0):
    """Overlapping classes, with columns of very different scales, nulls and duplicate rows.

    It is sorted by a feature, so that no partition looks like the whole.
    """
    rng = np.random.default_rng(seed)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    rows = len(classes)
    numbers = rng.normal(size=(rows, 3)) + 0.8 * classes[:, None]
    table = pa.table(
        {
            "amount": 1e6 + 1000 * numbers[:, 0],
            "rate": pa.array(numbers[:, 1].astype(np.float32), mask=rng.random(rows) < 0.05),
            "visits": np.rint(20 * numbers[:, 2]).astype(np.int32),
            "fixed": pa.array(np.full(rows, 0.1), mask=rng.random(rows) < 0.02),
            "channel": rng.choice(["web", "störe", ""], rows, p=[0.8, 0.15, 0.05]),
            "label": np.array(["ok", "fraud", "error"])[classes],
        }
    )
    table = pa.concat_tables([table, table[:: rows // 20]]).sort_by("amount")
    return table.append_column("event_id", [7 * np.arange(table.num_rows)])


def frame_of(spark, table, partitions):
    """In the order of `table`."""
    frame = spark.createDataFrame(table.append_column("place", [np.arange(table.num_rows)]))
    ordered = frame.repartitionByRange(partitions, "place").sortWithinPartitions("place")
    return ordered.drop("place").localCheckpoint()


def on_one_machine(table, **options):
    with warnings.catch_warnings(action="ignore"):
        result = isoclass.resample(table, label="label", **options)
    return pa.table(
        result.data.columns + result.lineage.columns,
        names=result.data.column_names + result.lineage.column_names,
    ), result.report


def on_spark(frame, **options):
    reports = []
    options = {"block_rows": BLOCK_ROWS, "lineage": True, "on_report": reports.append} | options
    with warnings.catch_warnings(action="ignore"):
        return isoclass.spark.resample(frame, label="label", **options), reports[0]


def assert_same(found, expected):
    """Every row with its lineage, in order, and the report but for its times."""
    (frame, report), (table, wanted) = found, expected
    rows = frame.toArrow()
    assert rows.column_names == table.column_names
    assert rows.num_rows == table.num_rows
    for name in table.column_names:
        assert rows[name].equals(pc.cast(table[name], rows[name].type)), name
    assert _timeless(report) == _timeless(wanted)


def _timeless(report):
    steps = [dataclasses.replace(step, seconds=0) for step in report.steps]
    return vars(report) | {"steps": steps, "seconds": 0, "warnings": set(report.warnings)}
