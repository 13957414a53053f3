"""CSV files as people and spreadsheets save them."""

import codecs
import csv
import io

import pyarrow as pa
import pytest

from tests.cli.samples import CLEAN, HEADER, ROWS, as_csv, roles, save, with_cells, with_column

TABS = as_csv([HEADER, *ROWS], delimiter="\t", lineterminator="\r\n")
SAVED_OTHERWISE = {
    "semicolons": as_csv(with_cells(lambda cell: cell.replace(".", ",")), delimiter=";"),
    "tabs": as_csv([HEADER, *ROWS], delimiter="\t"),
    "windows": "\ufeff" + as_csv([HEADER, *ROWS], lineterminator="\r\n"),
    "all quoted": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "empty rows": as_csv([[], HEADER, *ROWS[:3], [], [""] * 6, [" "], *ROWS[3:], []]),
    "title": as_csv([["Export, March"], ["label", ""], [""] * 6, HEADER, *ROWS]),
    "label in two words": as_csv([["Export"], [*HEADER[:-1], "La bel"], *ROWS]),
    "label spelling": as_csv([[*HEADER[:-1], " Label "], *ROWS]),
    "NA": as_csv(with_cells(lambda cell: cell or "NA")),
    "question marks": as_csv(with_cells(lambda cell: cell or "?")),
    "padded": as_csv(with_cells(lambda cell: f" {cell} ")),
    "no-break spaces": as_csv(with_cells(lambda cell: f"\u3000{cell}\xa0 ")),
    "full-width label": as_csv([["Export"], [*HEADER[:-1], "\uff2cabel\xa0"], *ROWS]),
    "no last newline": CLEAN[:-1],
    "carriage returns": as_csv([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "separator line": "sep=;\r\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "wide title": as_csv([list("abcdefgh"), HEADER, *ROWS]),
    "unicode text": codecs.BOM_UTF16_LE + TABS.encode("utf-16-le"),
    "big-endian": codecs.BOM_UTF16_BE + TABS.encode("utf-16-be"),
}


@pytest.mark.parametrize("variant", SAVED_OTHERWISE)
def test_a_file_saved_otherwise_gives_the_clean_result(cli, variant):
    wanted = cli.table(save(cli, CLEAN))
    assert cli.table(save(cli, SAVED_OTHERWISE[variant])).columns == wanted.columns


def test_names_match_in_any_letter_case_and_composition_of_accents(cli):
    name = save(cli, as_csv([["Größe", "E\u0301TAT", "label"], *([i, i, i % 2] for i in range(9))]))
    report = cli.report(name, "out.csv", "--carry", "GRÖSSE", "--categorical", "état")
    assert list(roles(report).values()) == ["carried", "categorical", "label"]


@pytest.mark.parametrize("twin", ["me\u0301nage", "MÉNAGE", "Ménage"])
def test_labels_that_look_alike_in_any_script_get_one_warning(cli, twin):
    name = save(cli, as_csv([["x", "label"], *enumerate(["ménage", twin, "autre"] * 9)]))
    assert [each["code"] for each in cli.report(name, "out.csv")["warnings"]] == ["similar_labels"]


def test_an_encoding_can_be_named(cli):
    wanted = cli.table(save(cli, CLEAN))
    name = save(cli, CLEAN.encode("cp1252"))
    assert "line 2 is not UTF-8 text" in cli.error(name, "out.csv")
    assert cli.table(name, "--encoding", "Windows-1252") == wanted
    assert "line 2 is not ascii text" in cli.error(name, "out.csv", "--encoding", "ascii")
    assert "no encoding is named 'nope'" in cli.error(name, "out.csv", "--encoding", "nope")


def test_long_text_of_any_script_survives_its_encoding(cli):
    text = as_csv([["note", "label"], *([f"東京 🚀 é {i}", i % 2] for i in range(20_000))])
    cli.report(save(cli, text.encode("utf-16")), "out.csv", "--steps", "random_over")
    assert (cli.folder / "out.csv").read_text() == text


@pytest.mark.parametrize(("separator", "late"), [(",", "2.5"), (";", "2,5")])
def test_a_column_may_turn_from_integer_to_float_late(cli, separator, late):
    rows = [*([i % 1000, int(i % 3 == 0)] for i in range(400_000)), [late, 0]]
    name = save(cli, as_csv([["x", "label"], *rows], delimiter=separator))
    x = cli.table(name, "--steps", "random_over")["x"]
    assert x[399_999:400_001].to_pylist() == [999.0, 2.5]


def test_a_fraction_that_could_be_thousands_needs_its_mark(cli):
    name = save(cli, "x;label\n950;a\n1.250;b\n")
    assert "row 1 of column 'x' holds '1.250', which could be" in cli.error(name, "out.csv")
    assert cli.table(name, "--decimal-mark", "point")["x"].to_pylist() == [950, 1.25]
    assert "row 1 holds '1.250'" in cli.error(name, "out.csv", "--decimal-mark", "comma")
    assert cli.table(save(cli, "x;label\n9,500;a\n1,250;b\n"))["x"].to_pylist() == [9.5, 1.25]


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


def test_text_that_looks_like_a_formula_is_never_changed(cli):
    cells = ["=1+1", "'=1+1", '="007"', "@home", "-x"] * 8
    cli.report(save(cli, with_column("note", cells)), "out.csv", "--lineage")
    with (cli.folder / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 64
    assert all(row["note"] == cells[int(row["_parent"])] for row in rows)


def test_a_large_result_is_written_whole_and_in_order(cli):
    rows = [[i, f"{i / 7:.3f}", int(i % 50 == 0)] for i in range(100_000)]
    text = as_csv([["row_id", "x", "label"], *rows])
    cli.report(save(cli, text), "out.csv")
    written = (cli.folder / "out.csv").read_text()
    assert written.startswith(text)
    added = [float(line.split(",")[1]) for line in written[len(text) :].splitlines()]
    assert added == cli.table("in.csv")["x"].to_pylist()[100_000:]


@pytest.mark.parametrize("note", ["plain", "two\nlines"])
def test_rows_that_stay_are_taken_from_every_block_of_a_large_file(cli, note):
    rows = [[str(i), f"{i / 7:.3f}", note, str(int(i % 50 == 0))] for i in range(250_000)]
    name = save(cli, as_csv([["row_id", "x", "note", "label"], *rows]))
    cli.report(name, "out.csv", "--steps", "random_under", "--lineage")
    with (cli.folder / "out.csv").open(newline="") as file:
        _, *kept = csv.reader(file)
    assert len(kept) == 10_000
    assert [row[:4] for row in kept] == [rows[int(row[5])] for row in kept]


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


@pytest.mark.parametrize("cell", ["oops", "1,234", "$5", "12%", "007"])
def test_a_stray_cell_among_numbers_is_an_error_until_the_user_decides(cli, cell):
    name = save(cli, with_column("size", [cell if i == 6 else f"{i}.5" for i in range(40)]))
    assert f"column 'size' looks numeric, but row 6 holds '{cell}'" in cli.error(name, "out.csv")
    assert roles(cli.report(name, "out.csv", "--categorical", "size"))["size"] == "categorical"
    assert roles(cli.report(name, "out.csv", "--carry", "size"))["size"] == "carried"


@pytest.mark.parametrize(
    "cells",
    [["missing"] * 25 + [str(i) for i in range(15)], [f"{i}.5 kg" for i in range(40)]],
    ids=["mostly placeholders", "units"],
)
def test_a_numeric_column_is_known_even_with_few_plain_numbers(cli, cells):
    name = save(cli, with_column("size", cells))
    assert f"looks numeric, but row 0 holds '{cells[0]}'" in cli.error(name, "out.csv")


def test_the_summary_says_why_a_column_with_numbers_is_categorical(cli):
    name = save(cli, with_column("doors", ["2", "4", "more", "2"] * 10))
    assert "categorical  doors ('more' beside numbers), city" in cli.run(name, "out.csv").stderr


def test_a_quote_that_never_closes_is_found_in_a_large_file(cli):
    name = save(cli, 'x,label\n1,a\n"2,b\n' + "3,a\n" * 1_000_000)
    assert "line 3: a row has 1 cell, but the header has 2" in cli.error(name, "out.csv")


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
        ("x,label\n1,a\n2,b,3\n", "line 3: a row has 3 cells, but the header has 2: '2,b,3'"),
        ("Title\r\n\r\nx,label\r\n1,a\r\n1\r\n", "line 5: a row has 1 cell,"),
        ('label,note\na,\nb,"oops\na,\nb,\n', "row 1 opens a quote that never closes"),
        ("x,label\n1,a\n2,\n", "row 1 of the label column 'label' is null"),
        ("x,label\n1,a\n2,a\ninf,b\n", "row 2 of column 'x' is inf"),
        ("x,x,label\n1,1,a\n2,2,b\n", "two columns are named 'x'"),
        (b"x,label\n1,a\n2,\xe9\n", "line 3 is not UTF-8"),
        ("x,label\n1,a\n2,b".encode("utf-16")[:-1], "line 3 is not UTF-16"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_the_files_alone(cli, text, message):
    save(cli, "earlier", "out.csv")
    assert message in cli.error(save(cli, text), "out.csv")
    assert (cli.folder / "out.csv").read_text() == "earlier"
    assert sorted(path.name for path in cli.folder.iterdir()) == ["in.csv", "out.csv"]
