"""Folders of Parquet files, laid out as Spark, Hive and Arrow do."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


def part(first=0):
    rows = range(first, first + 20)
    return pa.table(
        {
            "price": pa.array([Decimal(i * 7 % 31) / 4 for i in rows], pa.decimal128(9, 2)),
            "kind": pa.array([f"k{first + i % 3}" for i in rows]).dictionary_encode(),
            "cart": [{"items": [i, i + 1], "note": None} for i in rows],
            "label": [int(i % 4 == 0) for i in rows],
        }
    )


def folder_of(cli, files, **options):
    for name, content in files.items():
        path = cli.folder / "table" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            pq.write_table(content, path, **options)
    return "table"


@pytest.mark.parametrize("steps", ["smote", "smote_nc", "random_under"])
def test_a_folder_gives_the_result_of_one_file(cli, steps):
    files = {
        "part-00002-c000.snappy.parquet": part(20),
        "part-00001-c000.snappy.parquet": part().slice(0, 0),
        "part-00000-c000.snappy.parquet": part(),
        ".part-00000-c000.snappy.parquet.crc": b"crc",
        "_SUCCESS": b"",
        "_committed_1": b"{}",
        "_temporary/0/part-00003.parquet": part(40),
    }
    wanted = cli.table(pa.concat_tables([part(), part(20)]), "--steps", steps)
    result = cli.table(folder_of(cli, files), "--steps", steps)
    assert result.schema == wanted.schema
    assert result.to_pylist() == wanted.to_pylist()


def test_folders_named_by_key_give_columns(cli):
    files = {
        "day=2024-01-31/shop=7/city=S%C3%A3o Paulo%2F1+2/000000_0": part(),
        "day=2024-02-01/shop=__HIVE_DEFAULT_PARTITION__/city=Oslo/000000_0": part(20),
        "day=2024-02-01_$folder$": b"",
    }
    keys = cli.table(folder_of(cli, files)).select([4, 5, 6]).to_pylist()
    assert keys[:20] == [{"day": dt.date(2024, 1, 31), "shop": 7, "city": "São Paulo/1+2"}] * 20
    assert keys[20:40] == [{"day": dt.date(2024, 2, 1), "shop": None, "city": "Oslo"}] * 20


def test_the_label_may_be_a_key(cli):
    pq.write_to_dataset(part(), cli.folder / "table", partition_cols=["label"])
    report = cli.report("table/", "out.parquet")
    assert (report["counts_before"], report["added_rows"]) == ({"0": 15, "1": 5}, 10)


def test_columns_may_differ_in_order_and_width(cli):
    narrow = pa.table({"x": pa.array([1], pa.int32()), "y": pa.nulls(1), "label": ["a"]})
    wide = pa.table({"label": ["b"], "y": ["text"], "x": [2**40]})
    result = cli.table(folder_of(cli, {"0.parquet": narrow, "1.parquet": wide}))
    assert result.select([0, 1]).to_pydict() == {"x": [1, 2**40], "y": [None, "text"]}


@pytest.mark.parametrize(("shift", "index"), [(0, pa.int8()), (100, pa.int32())])
def test_dictionaries_get_a_wider_index_only_if_they_need_it(cli, shift, index):
    kinds = [[f"k{first + i}" for i in range(100)] for first in (0, shift)]
    small = pa.dictionary(pa.int8(), pa.string())
    files = {
        f"{n}.parquet": pa.table({"kind": pa.array(cells, small), "label": [0, 0, 0, 1] * 25})
        for n, cells in enumerate(kinds)
    }
    result = cli.table(folder_of(cli, files), "--steps", "random_over")["kind"]
    assert result.type.index_type == index
    assert result.to_pylist()[:200] == kinds[0] + kinds[1]


def test_sparks_far_times_stay_and_its_list_of_columns_never_goes_stale(cli):
    never = dt.datetime(9999, 12, 31)
    table = part().append_column("until", [[never] * 20])
    path = cli.folder / "spark.parquet"
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    with pq.ParquetWriter(path, table.schema, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({SPARK_SCHEMA: "{}", "origin": "test"})
    folder = folder_of(cli, {"year=2024/part-0.parquet": path.read_bytes()})
    for source, flags, stays in [
        (path, [], True),
        (path, ["--lineage"], False),
        (folder, [], False),
    ]:
        cli.report(source, "out.parquet", *flags)
        result = pq.read_table(cli.folder / "out.parquet")
        assert set(result["until"].to_pylist()) == {never}
        assert result.schema.metadata[b"origin"] == b"test"
        assert (SPARK_SCHEMA in result.schema.metadata) == stays


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"_SUCCESS": b""}, "table: the folder has no Parquet files"),
        ({"a": part(), "notes.txt": b"not a table at all"}, "table: notes.txt: Parquet"),
        ({"a": part(), "b": part().drop_columns("kind")}, "b: only one of it and a has the column"),
        ({"a": part(), "b": part().set_column(3, "label", [["x"] * 20])}, "b: Unable to merge"),
        ({"a": part(), "k=1/b": part()}, "k=1/b: its key=value folders differ from a"),
        ({"a": part(), "_delta_log/0.json": b"{}"}, "a Delta or Hudi table"),
    ],
)
def test_a_folder_that_is_not_one_table_is_refused(cli, files, message):
    assert message in cli.error(folder_of(cli, files), "out.parquet")


def test_the_output_cannot_join_the_input(cli):
    folder = folder_of(cli, {"a": part()})
    assert "would become part of the input" in cli.error(folder, "table/out.parquet")
    cli.report(folder, "table.parquet")
