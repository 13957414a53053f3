"""The exact search by itself, beside Faiss's flat index and intelex, both in float32."""

from collections.abc import Sequence
from functools import partial

from tests.bench import checks, inputs
from tests.bench.methods import compared
from tests.bench.rig import Rig
from tests.bench.table import print_table, progress
from tests.bench.worker import Timed, search_work

TABLES = (
    "generated 110,000 x 8, float32",
    "generated 110,000 x 32, float32",
    "generated 110,000 x 128, float32",
    "generated 60,000 x 784, float32",
)
QUERIES = 10_000
K = 5
TARGET = 2
TITLES = ("Work", "Table", "Faiss", "intelex", "isoclass", "Ratio", "Target", "Checked")


def measure(rig: Rig, table: str) -> list[str]:
    arguments = (rig.table_file(table), QUERIES, K)
    workers = rig.workers

    def time_peers() -> tuple[Timed, Timed]:
        return (
            workers["plain"].time(None, search_work, "faiss", *arguments),
            workers["intelex"].time(None, search_work, "sklearn.neighbors", *arguments),
        )

    peers = rig.once("peers", f"nearest {table}", time_peers)
    ours = workers["isoclass"].time(None, search_work, "isoclass", *arguments)
    cells = compared(peers, ours, TARGET).cells
    if ours.answer is not None:
        X = rig.table(table).drop(columns="label").to_numpy()
        cells.append(checks.check_nearest(X[:-QUERIES], X[-QUERIES:], ours.answer["rows"]))
    work = f"{K} nearest of {inputs.rows_of(table) - QUERIES:,} rows, for {QUERIES:,} more"
    return [work, table, *cells]


def run(rig: Rig, tables: Sequence[str]) -> None:
    rows = []
    for table in tables:
        rows.append(rig.once("nearest", table, partial(measure, rig, table)))
        progress(rows[-1])
    print_table(TITLES, rows)
