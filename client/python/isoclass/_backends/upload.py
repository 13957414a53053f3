"""Turns columns and a job into the messages of a Resample call."""

from collections.abc import Iterator

import numpy as np

from isoclass._backends.base import Job
from isoclass._backends.row_major import Transposer, leading_matrix
from isoclass._column import Array, Column
from isoclass.v1 import job_pb2, table_pb2
from isoclass.v1.service_pb2 import Header, ResampleRequest

CHUNK_BYTES = 1 << 20
# A generous bound on the tags and lengths around one string, or one column of a chunk.
_FRAMING_BYTES = 12


def row_slices(columns: list[Column], rows: int) -> Iterator[slice]:
    """Runs of rows that fit a chunk, and so the cache."""
    row_bytes = sum(column.values.itemsize + (column.nulls is not None) for column in columns)
    step = max(1, CHUNK_BYTES // row_bytes)
    return (slice(first, min(first + step, rows)) for first in range(0, rows, step))


def requests_for(columns: list[Column], job: Job) -> Iterator[ResampleRequest]:
    rows = len(columns[0].values)
    yield ResampleRequest(header=_header(columns, job, rows))
    for index, column in enumerate(columns):
        if column.dictionary is None:
            continue
        for strings in _string_batches(column.dictionary.to_pylist()):
            request = ResampleRequest(chunk={"columns": [{}] * len(columns)})
            request.chunk.columns[index].new_strings.extend(strings)
            yield request
    leading = Transposer(leading_matrix(columns))
    for part in row_slices(columns, rows):
        yield _chunk(columns, leading.columns_of(part), part)


def _header(columns: list[Column], job: Job, rows: int) -> Header:
    return Header(
        columns=[_describe(column) for column in columns],
        job=job_pb2.Job(
            steps_text=job.steps,
            seed=job.seed,
            scale=f"SCALE_{job.scale.upper()}",
            strict=job.strict,
        ),
        row_count=rows,
        changes_only=True,
    )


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


def _chunk(columns: list[Column], leading: Array, part: slice) -> ResampleRequest:
    request = ResampleRequest()
    request.chunk.row_count = part.stop - part.start
    for j, column in enumerate(columns):
        values = leading[j] if j < len(leading) else column.values[part]
        cells = request.chunk.columns.add()
        cells.values = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).tobytes()
        if column.nulls is not None:
            cells.validity = np.packbits(~column.nulls[part], bitorder="little").tobytes()
    return request
