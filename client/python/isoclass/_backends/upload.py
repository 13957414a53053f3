"""Turns columns and a job into the messages of an upload."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from isoclass._backends.base import Fields, Job, NeighborsJob, TuneJob
from isoclass._backends.row_major import Transposer, leading_matrix
from isoclass._column import Array, Column
from isoclass.v1 import table_pb2

CHUNK_BYTES = 1 << 20
# A generous bound on the tags and lengths around one string, or one column of a chunk.
_FRAMING_BYTES = 12


def row_slices(columns: list[Column], rows: int) -> Iterator[slice]:
    """Runs of rows that fit a chunk, and so the cache."""
    row_bytes = sum(column.values.itemsize + (column.nulls is not None) for column in columns)
    step = max(1, CHUNK_BYTES // row_bytes)
    return (slice(first, min(first + step, rows)) for first in range(0, rows, step))


def requests_for(kind: Any, header: Fields, columns: list[Column]) -> Iterator[Any]:
    """Messages of the class `kind`. The schema and the row count are added to `header`."""
    rows = len(columns[0].values)
    yield kind(header=header | {"columns": [_describe(c) for c in columns], "row_count": rows})
    for index, column in enumerate(columns):
        if column.dictionary is None:
            continue
        for strings in _string_batches(column.dictionary.to_pylist()):
            request = kind(chunk={"columns": [{}] * len(columns)})
            request.chunk.columns[index].new_strings.extend(strings)
            yield request
    leading = Transposer(leading_matrix(columns))
    for part in row_slices(columns, rows):
        yield _chunk(kind(), columns, leading.columns_of(part), part)


def job_fields(job: Job | NeighborsJob | TuneJob) -> Fields:
    fields = asdict(job) | {"scale": f"SCALE_{job.scale.upper()}"}
    return {"steps_text" if name == "steps" else name: value for name, value in fields.items()}


def _describe(column: Column) -> table_pb2.Column:
    stored = column.values.dtype.name if column.dictionary is None else "string"
    role = column.role if column.role in ("label", "group") else "feature"
    return table_pb2.Column(
        name=column.name,
        type=f"COLUMN_TYPE_{stored.upper()}",
        role=f"ROLE_{role.upper()}",
        categorical=column.role == "categorical",
    )


def _string_batches(dictionary: list[str]) -> Iterator[list[str]]:
    first = size = 0
    for end, text in enumerate(dictionary, 1):
        size += len(text.encode()) + _FRAMING_BYTES
        if size >= CHUNK_BYTES or end == len(dictionary):
            yield dictionary[first:end]
            first, size = end, 0


def _chunk(request: Any, columns: list[Column], leading: Array, part: slice) -> Any:
    request.chunk.row_count = part.stop - part.start
    for j, column in enumerate(columns):
        values = leading[j] if j < len(leading) else column.values[part]
        cells = request.chunk.columns.add()
        cells.values = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).tobytes()
        if column.nulls is not None:
            cells.validity = np.packbits(~column.nulls[part], bitorder="little").tobytes()
    return request
