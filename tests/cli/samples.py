"""A small mixed table, and ways to save it as CSV."""

import csv
import io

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
