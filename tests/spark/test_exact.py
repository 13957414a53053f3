"""On any partitioning, Spark gives the rows that one machine gives."""

import numpy as np
import pyarrow as pa
import pytest

from tests.spark.tables import assert_same, frame_of, mixed_table, on_one_machine, on_spark

TABLE = mixed_table()


@pytest.fixture(scope="module")
def frames(spark):
    return {partitions: frame_of(spark, TABLE, partitions) for partitions in (1, 3, 16)}


@pytest.mark.parametrize("partitions", [1, 3, 16])
@pytest.mark.parametrize(
    "steps",
    [
        "random_over",
        "random_under",
        "smote",
        "smote_nc",
        "borderline_smote",
        "adasyn",
        "near_miss",
        "near_miss(version=2)",
        "tomek_links",
        "enn",
    ],
)
def test_a_method(frames, pool, steps, partitions):
    found = on_spark(frames[partitions], steps=steps, seed=5, server=pool)
    assert_same(found, on_one_machine(TABLE, steps=steps, seed=5))


@pytest.mark.parametrize(
    "steps",
    [
        # The grown classes are too large to broadcast, so these go block by block.
        "smote_enn(sampling_strategy=0.4)",
        "smote_tomek(sampling_strategy=0.4)",
        "enn(kind_sel=mode,sampling_strategy=all),borderline_smote(kind=2),none",
        "smote(sampling_strategy=0.1),random_under(replacement=true),polynom_fit_smote",
        # More rows stay than a block has, and the minority shrinks too.
        "near_miss(n_neighbors=40,sampling_strategy={ok:900,error:10,fraud:0})",
    ],
)
def test_a_chain_without_a_server(frames, steps):
    assert_same(on_spark(frames[3], steps=steps), on_one_machine(TABLE, steps=steps))


def test_removing_more_rows_than_are_broadcast_keeps_the_order(spark, pool):
    table = mixed_table((5000, 50))
    options = {"steps": "random_under(sampling_strategy={ok:3000})", "scale": "none"}
    found = on_spark(frame_of(spark, table, 3), server=pool, block_rows=100, **options)
    assert_same(found, on_one_machine(table, **options))


def test_a_cleaner_spares_a_class_by_the_whole_table(spark, pool):
    table = pa.table({"x": [float(i) for i in range(600)], "label": ([0] * 59 + [1]) * 10})
    steps = "enn(sampling_strategy=all)"
    frame, report = on_spark(frame_of(spark, table, 3), steps=steps, server=pool, block_rows=100)
    assert [warning.code for warning in report.warnings] == ["class_spared"]
    assert_same((frame, report), on_one_machine(table, steps=steps))


@pytest.mark.parametrize("steps", ["cnn,kmeans_smote", "smote(sampling_strategy={error:40})"])
def test_groups_run_any_method(spark, pool, steps):
    months = [None if i % 5 == 0 else i % 3 for i in range(TABLE.num_rows - 1)]
    table = TABLE.append_column("month", [[*months, 9]])
    options = {"steps": steps, "group": "month"}
    frame, report = on_spark(frame_of(spark, table, 3), server=pool, **options)
    assert "single_class_group" in {warning.code for warning in report.warnings}
    assert_same((frame, report), on_one_machine(table, **options))


def test_draws_and_scores_that_fill_several_messages(spark, pool):
    rows = np.arange(160_000)
    table = pa.table({"x": np.sin(rows), "label": np.where(rows < 10, 2, rows % 2)})
    steps = (
        "random_under(sampling_strategy={0:79000,1:78000}),near_miss(sampling_strategy={0:70000})"
    )
    found = on_spark(frame_of(spark, table, 1), steps=steps, server=pool, block_rows=None)
    assert_same(found, on_one_machine(table, steps=steps))
