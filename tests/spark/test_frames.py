"""Keys, schemas, errors and failures."""

import datetime as dt
import re
import threading
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.ml.functions import array_to_vector
from pyspark.sql import functions as F

import isoclass
from tests.spark.tables import assert_same, frame_of, mixed_table, on_one_machine, on_spark
from tests.support.servers import ROOT, Server, eventually

TABLE = mixed_table()


@pytest.fixture(scope="module")
def frame(spark):
    return frame_of(spark, TABLE, 3)


def test_a_key_orders_the_rows_and_names_them(frame, pool):
    steps = "smote(sampling_strategy=0.2),random_under"
    shuffled = frame.repartition(5, F.rand(1))
    result, report = on_spark(shuffled, steps=steps, key="Event_ID", server=pool)
    table, wanted = on_one_machine(TABLE, steps=steps, carry="event_id")
    for name in ("_parent", "_partner"):
        keys = TABLE["event_id"].take(table[name])
        table = table.set_column(table.column_names.index(name), name, keys)
    assert_same((result, report), (table, wanted))


def test_rows_that_differ_each_time_they_are_read_are_read_once(spark, pool):
    noise = F.udf(lambda: float(np.random.default_rng().normal()), "double").asNondeterministic()
    frame = spark.range(500, numPartitions=2).select(noise(), (F.col("id") < 40).alias("label"))
    result, _ = on_spark(frame, server=pool)
    rows = result.toArrow()
    assert rows.equals(result.toArrow())
    x, parent, partner = (rows[j].to_numpy()[500:] for j in (0, "_parent", "_partner"))
    ends = rows[0].to_numpy()[np.array([parent, partner], int)]
    assert ((ends.min(axis=0) <= x) & (x <= ends.max(axis=0))).all()


def test_sparks_own_types_are_carried(frame, pool):
    extras = {
        "vector": array_to_vector(F.array("amount", "visits")),
        "map": F.create_map("channel", "visits"),
        "json": F.parse_json(F.to_json(F.struct("visits"))),
        "bytes": F.col("channel").cast("binary"),
    }
    result, _ = on_spark(frame.withColumns(extras), server=pool)
    assert result.schema[:-3] == frame.withColumns(extras).schema
    texts = [F.col(name).cast("string") for name in extras]
    rows = result.select("_parent", F.array(texts)).collect()
    assert len(rows) > TABLE.num_rows
    assert all(cells == rows[parent][1] for parent, cells in rows)


def test_the_schema_and_carried_columns_are_kept(spark, pool):
    rng = np.random.default_rng(0)
    rows = 300
    start = dt.datetime(2024, 3, 30)
    times = [start + dt.timedelta(hours=int(h)) for h in rng.permutation(rows)]
    table = pa.table(
        {
            "a.b `c`": pa.array(rng.integers(-100, 100, rows), pa.int8()),
            "price": [Decimal(int(cents)).scaleb(-2) for cents in rng.integers(1000, 9999, rows)],
            "row": rng.random(rows) < 0.5,
            "day": [time.date() for time in times],
            "seen": pa.array(times, pa.timestamp("us", "UTC")),
            "local": times,
            "waited": [time - start for time in times[::-1]],
            "note": [f"note {i}" for i in range(rows)],
            "serial": np.arange(rows),
            "tags": [None if i % 7 == 0 else [i, i + 1] for i in range(rows)],
            "place": [{"x": i, "name": str(i)} for i in range(rows)],
            "label": np.where(np.arange(rows) % 10 == 0, 1.0, 0.0),
        }
    ).rename_columns({"place": "where"})
    frame = frame_of(spark, table, 3).withMetadata("price", {"unit": "EUR"})
    frame = frame.withColumn("label", F.coalesce("label", F.lit(0.0)))
    assert not frame.schema["label"].nullable

    result, report = on_spark(frame, server=pool, lineage=False)
    assert result.schema == frame.schema
    wanted, wanted_report = on_one_machine(table)
    assert [warning.code for warning in report.warnings] == ["id_like_feature"]
    assert_same((result, report), (wanted.select(table.column_names), wanted_report))

    timed = {"features": ["price", "day", "seen", "local", "waited"], "steps": "borderline_smote"}
    assert_same(on_spark(frame, server=pool, **timed), on_one_machine(table, **timed))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": "smote,cnn"}, r"cnn \(step 2 of 2\) has to see every row at once; .* group"),
        ({"steps": "near_miss(version=3)"}, "unless version is 1 or 2"),
        ({"steps": "smite", "group": "channel"}, "did you mean 'smote'"),
        ({"key": "nobody"}, "not exactly one column is named 'nobody'"),
        ({"server": "127.0.0.1:1,127.0.0.1"}, "cannot be found"),
    ],
)
def test_a_wrong_job_is_refused_before_any_row_is_read(frame, options, message):
    unreadable = frame.where(F.assert_true(F.col("amount") < 0).isNull())
    with pytest.raises(isoclass.InvalidArgumentError, match=message):
        on_spark(unreadable, **options)


@pytest.mark.parametrize(
    ("column", "value", "options", "message"),
    [
        ("label", None, {}, "row 900 of the label column 'label' is null"),
        ("amount", np.inf, {"key": "event_id"}, "row 6300 of column 'amount' is too large"),
        ("amount", np.inf, {"group": "channel"}, "row 900 of column 'amount' is inf"),
        ("event_id", 0, {"key": "event_id"}, "has the value 0 in 2 of them"),
    ],
)
def test_an_error_names_the_row(frame, pool, column, value, options, message):
    spoilt = F.when(F.col("event_id") == 6300, value).otherwise(F.col(column))
    with pytest.raises(isoclass.InvalidArgumentError, match=message):
        on_spark(frame.withColumn(column, spoilt), server=pool, **options)


def test_strict_makes_a_warning_an_error(frame, pool):
    with pytest.raises(isoclass.StrictWarningError, match="fewer_neighbors"):
        on_spark(frame, steps="smote(k_neighbors=50)", strict=True, server=pool)


def test_a_minority_too_large_for_a_server_is_refused_with_the_sizes(spark):
    frame = spark.range(500_000).select(F.rand(0).alias("x"), (F.col("id") % 5 < 2).alias("label"))
    sizes = r"200000 minority rows .* of 500000 in all: the call needs \d+ bytes"
    with (
        Server("--memory-limit", "96MiB") as small,
        pytest.raises(isoclass.TooLargeError, match=sizes),
    ):
        on_spark(frame, server=small.address)


def test_a_server_may_die_in_mid_job(spark, frame):
    steps = "borderline_smote,tomek_links"
    with Server() as victim, Server() as survivor:

        def kill():
            eventually(lambda: any("Neighbors" in line for line in victim.lines), pause=0.001)
            victim.process.kill()

        killer = threading.Thread(target=kill)
        killer.start()
        found = on_spark(frame, steps=steps, server=f"{victim.address},{survivor.address}")
        killer.join()
        assert victim.wait() == -9
        assert_same(found, on_one_machine(TABLE, steps=steps))
        assert any("ScoreRows" in line for line in survivor.lines)


def test_a_retried_task_yields_the_same_rows(frame, pool):
    def fail_at_first(batches):
        from pyspark import TaskContext

        yield from batches
        if TaskContext.get().attemptNumber() == 0 and TaskContext.get().partitionId() % 4 == 0:
            raise RuntimeError("a first attempt")

    result, report = on_spark(frame, server=pool)
    assert_same((result.mapInArrow(fail_at_first, result.schema), report), on_one_machine(TABLE))


def test_with_a_folder_for_checkpoints_nothing_depends_on_an_executor(spark, pool, tmp_path):
    steps = "smote(sampling_strategy=0.1),random_under,random_over"
    file = tmp_path / "table.parquet"
    pq.write_table(TABLE, file)
    context = spark.sparkContext
    on_executors = set(context._jsc.getPersistentRDDs())
    context.setCheckpointDir(str(tmp_path / "checkpoints"))
    try:
        found = on_spark(spark.read.parquet(str(file)), steps=steps, server=pool)
    finally:
        context.setCheckpointDir(None)
    assert set(context._jsc.getPersistentRDDs()) <= on_executors
    assert_same(found, on_one_machine(TABLE, steps=steps))


def test_the_manual_lists_the_methods_that_run(spark, monkeypatch):
    class Accepted(Exception):
        pass

    def accept(*_):
        raise Accepted

    monkeypatch.setattr("isoclass.spark._resample.Input", accept)
    frame = spark.range(2).toDF("label")
    manual = (ROOT / "docs/spark.md").read_text().split("## Methods")[1].split("These chain")[0]
    methods = re.findall(r"^## `(\w+)`", (ROOT / "docs/methods.md").read_text(), re.MULTILINE)
    assert "smote" in methods
    for method in methods:
        steps = "gmm(fit_on=class)" if method == "gmm" else method
        with pytest.raises(Accepted if f"`{method}`" in manual else isoclass.InvalidArgumentError):
            isoclass.spark.resample(frame, label="label", steps=steps)
