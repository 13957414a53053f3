"""Hands a request to a client in any language, and reads what it got, through plain files.

A driver is run as `DRIVER SERVER IN OUT REPEATS`. It makes the call REPEATS times, and prints the
seconds of each. The folder IN has `request.json` and the table. Into the folder OUT it writes the
last result, with the lineage as three more columns, and `report.json`; or else `error.json`. If IN
has a file `token`, the driver sends that, by mutual TLS with `ca.pem`, `cert.pem` and `key.pem`.

A column is a file with its name: little-endian cells, or a JSON list for strings. `NAME.nulls`,
if it exists, has a byte a row that is 1 for a null.
"""

import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

Column = np.ma.MaskedArray[Any, Any]
Command = Sequence[str | Path]

LINEAGE_TYPES = {"_synthetic": "bool", "_parent": "int32", "_partner": "int32"}


def type_of(column: Column) -> str:
    return "string" if column.dtype == object else str(column.dtype)


def write_column(path: Path, column: Column) -> None:
    if type_of(column) == "string":
        path.write_text(json.dumps(column.data.tolist()))
    else:
        column.data.tofile(path)
    if np.ma.getmaskarray(column).any():
        np.ma.getmaskarray(column).tofile(f"{path}.nulls")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_column(path: Path, kind: str) -> Column:
    values = np.array(read_json(path), object) if kind == "string" else np.fromfile(path, kind)
    nulls = Path(f"{path}.nulls")
    return np.ma.MaskedArray(values, np.fromfile(nulls, bool) if nulls.exists() else False)


@dataclass(frozen=True)
class Request:
    """The table's classes are in its column `label`."""

    table: Mapping[str, Column]
    steps: str = "smote"
    # Any of seed, unscaled, strict and group.
    options: Mapping[str, Any] = field(default_factory=dict)
    categorical: Sequence[str] = ()

    def write(self, folder: Path) -> None:
        columns = [
            {
                "name": name,
                "type": type_of(column),
                "nullable": bool(np.ma.getmaskarray(column).any()),
                "categorical": name in self.categorical,
            }
            for name, column in self.table.items()
        ]
        job = {"label": "label", "steps": self.steps, "seed": 0, "unscaled": False, "strict": False}
        (folder / "request.json").write_text(
            json.dumps({**job, **self.options, "columns": columns})
        )
        for name, column in self.table.items():
            write_column(folder / name, column)

    def read_result(self, folder: Path) -> dict[str, Column]:
        types = {name: type_of(column) for name, column in self.table.items()} | LINEAGE_TYPES
        return {name: read_column(folder / name, kind) for name, kind in types.items()}


def drive(
    driver: Command, server: str, source: Path, output: Path, repeats: int = 1
) -> list[float]:
    """Returns the seconds of each call."""
    output.mkdir()
    times = subprocess.check_output([*driver, server, source, output, str(repeats)], timeout=240)
    return [float(seconds) for seconds in times.split()]


def same_cells(one: Column, other: Column) -> bool:
    """Whether the nulls are the same, and the other cells too, bit for bit."""
    if not np.array_equal(np.ma.getmaskarray(one), np.ma.getmaskarray(other)):
        return False
    if type_of(one) == "string":
        return bool(one.tolist() == other.tolist())
    return one.compressed().tobytes() == other.compressed().tobytes()


def differing_columns(one: Mapping[str, Column], other: Mapping[str, Column]) -> list[str]:
    return [name for name in one if not same_cells(one[name], other[name])]
