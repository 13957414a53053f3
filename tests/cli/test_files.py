"""Files in, files out: formats, types, compression, pipes, and what a failure leaves behind."""

import bz2
import datetime as dt
import gzip
import os
import pty
import subprocess
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest

from tests.cli.samples import CLEAN, roles, save
from tests.support.servers import BIN


def test_a_failure_while_writing_leaves_nothing(cli):
    table = pa.table({"tags": [[1], [2], [3]], "label": [0, 0, 1]})
    pq.write_table(table, cli.folder / "in.parquet")
    assert "'tags' cannot be written as CSV" in cli.error(
        "in.parquet", "o.csv", "--steps=random_over"
    )
    assert [path.name for path in cli.folder.iterdir()] == ["in.parquet"]


def test_paths_are_checked(cli):
    name = save(cli, CLEAN)
    (cli.folder / "link.csv").symlink_to(name)
    assert "would replace the input" in cli.error(name, "link.csv")
    assert "no such file" in cli.error("absent.csv", "out.csv")
    assert "absent/out.csv: cannot write there" in cli.error(name, "absent/out.csv")
    assert "must end in" in cli.error(name, "out.xlsx")
    assert "Parquet" in cli.error(save(cli, CLEAN, "bad.parquet"), "out.csv")
    assert (cli.folder / name).read_text() == CLEAN


def test_floats_are_written_to_read_back_exactly(cli):
    floats = [0.0, -1.5, 100000.0, 0.0001, 1 / 3, 1e-7, -1.7976931348623157e308, 5e-324, None]
    table = pa.table({"wide": floats, "narrow": pa.array([0.1] * 9, pa.float32())})
    pq.write_table(table.append_column("label", [[0] * 8 + [1]]), cli.folder / "in.parquet")
    cli.report("in.parquet", "out.csv", "--steps", "random_over")
    lines = (cli.folder / "out.csv").read_text().splitlines()[1:10]
    assert lines[:4] == ["0,0.1,0", "-1.5,0.1,0", "100000,0.1,0", "0.0001,0.1,0"]
    assert [None if line[0] == "," else float(line.split(",")[0]) for line in lines] == floats


@pytest.mark.parametrize("suffix", ["gz", "bz2", "zst", "lz4"])
def test_compressed_csv_goes_in_and_out(cli, suffix):
    with pa.output_stream(cli.folder / f"in.csv.{suffix}") as stream:
        stream.write(CLEAN.encode())
    cli.report(save(cli, CLEAN), "out.csv")
    cli.report(f"in.csv.{suffix}", f"out.csv.{suffix}")
    with pa.input_stream(cli.folder / f"out.csv.{suffix}") as stream:
        assert stream.read() == (cli.folder / "out.csv").read_bytes()


@pytest.mark.parametrize(("suffix", "compress"), [("GZ", gzip.compress), ("bz2", bz2.compress)])
def test_a_compressed_file_is_read_whole_or_not_at_all(cli, suffix, compress):
    name, text = f"in.csv.{suffix}", CLEAN.encode()
    joined = compress(text[:500]) + compress(text[500:])
    assert cli.table(save(cli, joined, name)) == cli.table(save(cli, CLEAN))
    assert "cannot decompress it" in cli.error(save(cli, joined[:-20], name), "out.csv")


def piped(cli, command, given, *flags, **options):
    return subprocess.run(
        [BIN / "isoclass", command, "--label", "label", *flags],
        cwd=cli.folder,
        input=given,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
    )


@pytest.mark.parametrize("extension", ["csv", "tsv.gz", "parquet", "arrow"])
def test_pipes_carry_what_files_do(cli, extension):
    source, wanted = cli.folder / f"in.{extension}", cli.folder / f"out.{extension}"
    cli.report(save(cli, CLEAN, "clean.csv"), source, "--steps=random_under(sampling_strategy=0.5)")
    cli.report(source, wanted)
    formats = ["--input-format", extension, "--output-format", extension] * (extension != "csv")
    done = piped(cli, "resample", source.read_bytes(), "-", "-o", "-", *formats)
    assert done.stdout == wanted.read_bytes()
    assert b"Kept 24 real rows" in done.stderr


def test_a_pipe_may_have_a_name(cli):
    done = piped(cli, "weights", CLEAN.encode(), "/dev/stdin", "--input-format=csv", "-o-")
    assert done.stdout.split() == [b"weight", *([b"0.625"] * 4 + [b"2.5"]) * 8]


def test_failures_on_pipes(cli):
    flags = ["-", "-o", "-"]
    empty = piped(cli, "resample", b"", *flags)
    assert (empty.returncode, empty.stdout) == (1, b"")
    assert b"standard input: the file is empty" in empty.stderr
    assert piped(cli, "resample", CLEAN.encode(), *flags, "--json").returncode == 2
    with Path("/dev/full").open("wb") as full:
        unwritten = piped(cli, "resample", CLEAN.encode(), *flags, stdout=full)
    assert unwritten.returncode == 1
    assert b"cannot write to standard output" in unwritten.stderr


def every_type():
    rows = range(60)
    time = dt.datetime(2024, 1, 1, tzinfo=dt.UTC)
    return pa.table(
        {
            "f16": pa.array([i / 4 for i in rows], pa.float32()).cast(pa.float16()),
            "f32": pa.array([None if i % 9 == 0 else i / 3 for i in rows], pa.float32()),
            "u64": pa.array([2**64 - 1 - i % 7 for i in rows], pa.uint64()),
            "i8": pa.array([i % 5 - 2 for i in rows], pa.int8()),
            "money": pa.array([Decimal(10**20 * i) + Decimal("0.01") for i in rows]),
            "flag": [None if i == 5 else i % 2 == 0 for i in rows],
            "kind": pa.array([None if i == 10 else "xyz"[i % 3] for i in rows]).dictionary_encode(),
            "view": pa.array(["pq"[i % 2] for i in rows], pa.string_view()),
            "at": pa.array([time + dt.timedelta(hours=i) for i in rows], pa.timestamp("us", "CET")),
            "nested": [{"tags": [i, i]} for i in rows],
            "blob": [bytes([i]) for i in rows],
            "nothing": pa.nulls(60),
            "label": pa.array([int(i % 5 == 0) for i in rows], pa.int16()),
        },
        metadata={"origin": "test"},
    )


@pytest.mark.parametrize("steps", ["smote", "smote_nc", "random_under", "random_over"])
@pytest.mark.parametrize(
    ("suffix", "write", "read"),
    [
        ("parquet", pq.write_table, pq.read_table),
        ("arrow", feather.write_feather, feather.read_table),
    ],
)
def test_every_type_comes_back_as_it_was(cli, steps, suffix, write, read):
    write(every_type(), cli.folder / f"in.{suffix}")
    source = read(cli.folder / f"in.{suffix}")
    report = cli.report(f"in.{suffix}", f"out.{suffix}", "--steps", steps, "--lineage")
    result = read(cli.folder / f"out.{suffix}")
    assert result.select(source.column_names).schema.equals(source.schema, check_metadata=True)
    carried = [name for name, role in roles(report).items() if role == "carried"]
    assert carried == ["at", "nested", "blob", "nothing"]
    real = source.to_pylist()
    for row in result.to_pylist():
        parent = real[row["_parent"]]
        whole = not row["_synthetic"] or steps == "random_over"
        for name in source.column_names if whole else [*carried, "label"]:
            assert row[name] == parent[name]
        assert [name for name in parent if row[name] is None] == [
            name for name in parent if parent[name] is None
        ]


def test_a_time_can_be_a_feature_or_a_group(cli):
    table = every_type()
    added = cli.table(table, "--features", "at").slice(60).to_pylist()
    times = table["at"].to_pylist()
    for row in added:
        ends = sorted([times[row["_parent"]], times[row["_partner"]]])
        assert ends[0] < row["at"] < ends[1]
    days = table.append_column("day", table["at"].cast(pa.date32()))
    for row in cli.table(days, "--group", "day").slice(60).to_pylist():
        assert days["day"][row["_partner"]].as_py() == row["day"]


def test_the_summary_and_the_report_say_what_happened(cli):
    table = pa.table({"row": range(120), "label": ["no"] * 117 + ["yes"] * 3})
    pq.write_table(table, cli.folder / "in.parquet")
    summary = cli.run("in.parquet", "out.csv").stderr
    assert "  yes        3          117   2.5% -> 50.0%" in summary
    assert "class 'yes' uses k_neighbors=2" in summary
    report = cli.report("in.parquet", "out.csv")
    assert report["steps"][0]["counts_after"] == {"no": 117, "yes": 117}
    assert report["priors_before"] == {"no": 0.975, "yes": 0.025}
    assert [w["code"] for w in report["warnings"]] == ["fewer_neighbors", "id_like_feature"]
    assert "id_like_feature" in cli.error("in.parquet", "out.csv", "--strict")


def test_progress_shows_only_on_a_terminal(cli):
    name = save(cli, CLEAN)
    assert "\r" not in cli.run(name, "out.csv").stderr
    screen, terminal = pty.openpty()
    command = [BIN / "isoclass", "resample", name, "-o", "out.csv", "--label", "label"]
    subprocess.run(command, cwd=cli.folder, stderr=terminal, check=True)
    assert b"\r\x1b[Kreading ..." in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
