"""Files in, files out: formats, types, text, and what a failure leaves behind."""

import csv
import datetime as dt
import io
import os
import pty
import subprocess
from decimal import Decimal

import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest

from tests.support.servers import BIN

HEADER = ["user_id", "day", "amount", "visits", "city", "label"]
ROWS = [
    [
        f"{i:05d}",
        f"2024-03-{i % 28 + 1:02d}",
        "" if i == 9 else f"{i * 7 % 31}.50",
        str(i % 4),
        ["Zürich", 'say "hi", twice', "two\nlines", ""][i % 4],
        "yes" if i % 5 == 4 else "no",
    ]
    for i in range(40)
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def with_cells(change):
    return [HEADER, *([change(cell) for cell in row] for row in ROWS)]


def with_column(name, cells):
    return as_csv([[name, *HEADER], *([cell, *row] for cell, row in zip(cells, ROWS, strict=True))])


def save(cli, text, name="in.csv"):
    (cli.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def roles(report):
    return {column["name"]: column["role"] for column in report["columns"]}


CLEAN = as_csv([HEADER, *ROWS])
SAVED_OTHERWISE = {
    "semicolons": as_csv(with_cells(lambda cell: cell.replace(".", ",")), delimiter=";"),
    "tabs": as_csv([HEADER, *ROWS], delimiter="\t"),
    "windows": "\ufeff" + as_csv([HEADER, *ROWS], lineterminator="\r\n"),
    "all quoted": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "empty rows": as_csv([[], HEADER, *ROWS[:3], [], [""] * 6, [" "], *ROWS[3:], []]),
    "title": as_csv([["Export, March"], ["label", ""], [""] * 6, HEADER, *ROWS]),
    "label spelling": as_csv([[*HEADER[:-1], " Label "], *ROWS]),
    "NA": as_csv(with_cells(lambda cell: cell or "NA")),
    "question marks": as_csv(with_cells(lambda cell: cell or "?")),
    "padded": as_csv(with_cells(lambda cell: f" {cell} ")),
    "no last newline": CLEAN[:-1],
}


@pytest.mark.parametrize("variant", SAVED_OTHERWISE)
def test_a_file_saved_otherwise_gives_the_clean_result(cli, variant):
    wanted = cli.table(save(cli, CLEAN))
    assert cli.table(save(cli, SAVED_OTHERWISE[variant])).columns == wanted.columns


def test_csv_columns_get_the_types_that_lose_nothing(cli):
    table = cli.table(save(cli, with_column("serial_id", [str(10**25 + i) for i in range(40)])))
    types = [pa.large_string(), pa.large_string(), pa.date32(), pa.float64(), pa.int64()]
    assert table.schema.types[:5] == types
    assert table["user_id"][7].as_py() == "00007"
    assert table["amount"].null_count >= 1


def test_real_rows_and_copies_keep_their_text(cli):
    cli.report(save(cli, CLEAN), "out.csv", "--steps", "random_over")
    text = (cli.folder / "out.csv").read_text()
    assert text.startswith(CLEAN)
    added = list(csv.reader(io.StringIO(text[len(CLEAN) :])))
    assert len(added) == 24
    assert all(row in ROWS for row in added)


def test_new_rows_are_written_in_the_inputs_dialect(cli):
    cli.report(save(cli, SAVED_OTHERWISE["semicolons"]), "out.csv", "--lineage")
    with (cli.folder / "out.csv").open(newline="") as file:
        added = [row for row in csv.DictReader(file, delimiter=";") if row["_synthetic"] == "true"]
    wanted = cli.table(save(cli, CLEAN))["amount"].to_pylist()[40:]
    assert not any("." in row["amount"] for row in added)
    assert [float(r["amount"].replace(",", ".")) if r["amount"] else None for r in added] == wanted
    assert all(row["user_id"] == f"{int(row['_parent']):05d}" for row in added)


@pytest.mark.parametrize(
    "spelling", ["{}/03/2024", "{} Mar 2024", "March {}, 2024", "2024/3/{} 9:05"]
)
def test_dates_in_any_spelling_are_carried(cli, spelling):
    text = with_column("when", [spelling.format(i % 28 + 1) for i in range(40)])
    assert roles(cli.report(save(cli, text), "out.csv"))["when"] == "carried"


@pytest.mark.parametrize("cell", ["oops", "1,234", "$5", "12%"])
def test_a_stray_cell_among_numbers_is_an_error_until_the_user_decides(cli, cell):
    name = save(cli, with_column("size", [cell if i == 6 else f"{i}.5" for i in range(40)]))
    assert f"column 'size' looks numeric, but row 6 holds '{cell}'" in cli.error(name, "out.csv")
    assert roles(cli.report(name, "out.csv", "--categorical", "size"))["size"] == "categorical"
    assert roles(cli.report(name, "out.csv", "--carry", "size"))["size"] == "carried"


def test_the_last_cell_may_span_lines(cli):
    name = save(cli, 'label,note\na,\nb,"two\n""lines"""\n,\n')
    assert cli.table(name)["note"].to_pylist() == [None, 'two\n"lines"']


def test_nulls_can_be_named(cli):
    name = save(cli, with_column("size", ["oops" if i == 6 else str(i) for i in range(40)]))
    assert cli.table(name, "--nulls", "oops")["size"][6].as_py() is None


def test_short_lists_of_options_are_categories(cli):
    for options in (["2", "4", "more"], ["NA", "EU", "AS"]):
        cells = [options[i % 3] for i in range(40)]
        assert cli.table(save(cli, with_column("c", cells)))["c"].to_pylist()[:40] == cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("x,label\n", "no rows"),
        ("x,lable\n1,a\n", "no column is named 'label'; did you mean 'lable'?"),
        ("x,label\n1,a\n2,b,3\n", "a row has 3 cells, but the header has 2: '2,b,3'"),
        ('label,note\na,\nb,"oops\na,\nb,\n', "row 1 opens a quote that never closes"),
        ("x,label\n1,a\n2,\n", "row 1 of the label column 'label' is null"),
        ("x,label\n1,a\n2,a\ninf,b\n", "row 2 of column 'x' is inf"),
        ("x,x,label\n1,1,a\n2,2,b\n", "two columns are named 'x'"),
        (b"x,label\n1,a\n2,\xe9\n", "line 3 is not UTF-8"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_the_files_alone(cli, text, message):
    save(cli, "earlier", "out.csv")
    assert message in cli.error(save(cli, text), "out.csv")
    assert (cli.folder / "out.csv").read_text() == "earlier"
    assert sorted(path.name for path in cli.folder.iterdir()) == ["in.csv", "out.csv"]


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
