"""Builds an Output from the messages of a changes-only Resample reply."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from isoclass._backends.base import Allocator, Output
from isoclass._backends.row_major import Transposer, leading_matrix
from isoclass._backends.upload import row_slices
from isoclass._column import Array, Column
from isoclass._progress import Listener, Progress
from isoclass.errors import IsoclassError, IsoclassWarning
from isoclass.report import Report, StepReport
from isoclass.v1 import report_pb2, service_pb2

_MANY_CELLS = 1 << 20


def decode_warning(message: Any) -> IsoclassWarning:
    label, group, step = (
        getattr(message, name) if message.HasField(name) else None
        for name in ("label", "group", "step")
    )
    return IsoclassWarning(message.code, message.message, label, group, step)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise IsoclassError(f"the server's reply is malformed: {problem}")


def _bits(bitmap: bytes, count: int) -> Array:
    _require(len(bitmap) == (count + 7) // 8, "a bitmap has the wrong length")
    return np.unpackbits(np.frombuffer(bitmap, np.uint8), count=count, bitorder="little").view(bool)


def _read_into(cells: Array, data: bytes) -> None:
    _require(len(data) == cells.nbytes, "a column has the wrong length")
    cells[:] = np.frombuffer(data, cells.dtype.newbyteorder("<"))


class Reply:
    """A reply that breaks the protocol is an error, and never a partial result."""

    def __init__(self, sent: list[Column], allocate: Allocator, listener: Listener) -> None:
        self._sent = sent
        self._rows_sent = len(sent[0].values)
        self._allocate = allocate
        self._listener = listener
        self._sizes: service_pb2.Sizes | None = None
        self._keep: list[Array] = []
        self._report: report_pb2.Report | None = None
        self._copying: Future[None] | None = None

    def add(self, response: service_pb2.ResampleResponse) -> None:
        match response.WhichOneof("part"):
            case "progress":
                now = response.progress
                self._listener(Progress(now.stage, now.done, now.total))
            case "sizes":
                self._begin(response.sizes)
            case "kept":
                self._keep.append(_bits(response.kept.bitmap, response.kept.row_count))
            case "rows":
                self._add_rows(response.rows)
            case "report":
                self._report = response.report

    def finish(self) -> Output:
        sizes, report = self._sizes, self._report
        _require(sizes is not None and report is not None, "it has no sizes or no report")
        assert sizes is not None
        assert report is not None
        _require(self._next_row == len(self._parents), "rows are missing")
        if self._copying is None:
            self._copy_kept(sizes.kept_rows)
        else:
            self._copying.result()
        return Output(self._columns, self._parents, self._partners, _decode_report(report, sizes))

    def _begin(self, sizes: service_pb2.Sizes) -> None:
        _require(self._sizes is None, "it has two sizes")
        self._sizes = sizes
        rows = sizes.kept_rows + sizes.added_rows
        self._columns = self._allocate(rows)
        self._matrix = leading_matrix(self._columns)
        self._transposer = Transposer(self._matrix)
        self._parents = np.empty(rows, np.int32)
        self._partners = np.full(rows, -1, np.int32)
        self._next_row = sizes.kept_rows

    def _add_rows(self, rows: service_pb2.OutputRows) -> None:
        _require(self._sizes is not None, "rows came before the sizes")
        assert self._sizes is not None
        if self._copying is None and self._sizes.kept_rows * len(self._columns) > _MANY_CELLS:
            # The rows that stay are known by now, and this thread mostly waits for the others.
            helper = ThreadPoolExecutor(1)
            self._copying = helper.submit(self._copy_kept, self._sizes.kept_rows)
            helper.shutdown(wait=False)
        count = rows.chunk.row_count
        part = slice(self._next_row, self._next_row + count)
        _require(part.stop <= len(self._parents), "it has too many rows")
        _require(len(rows.chunk.columns) == len(self._columns), "a chunk has the wrong columns")
        leading = self._transposer.room_for(count)
        for j, (column, cells) in enumerate(zip(self._columns, rows.chunk.columns, strict=True)):
            _read_into(leading[j] if j < len(leading) else column.values[part], cells.values)
            if column.nulls is not None:
                column.nulls[part] = ~_bits(cells.validity, count) if cells.validity else False
        self._matrix[part] = leading.T
        parents = self._parents[part]
        _read_into(parents, rows.parents)
        _read_into(self._partners[part], rows.partners)
        _require(((parents >= 0) & (parents < self._rows_sent)).all(), "a parent is not a row")
        self._next_row = part.stop
        self._listener(Progress("receiving", part.stop, len(self._parents)))

    def _copy_kept(self, count: int) -> None:
        keep = np.concatenate(self._keep) if self._keep else np.ones(self._rows_sent, bool)
        kept = np.flatnonzero(keep)
        _require(len(keep) == self._rows_sent and len(kept) == count, "the kept rows do not add up")
        self._parents[:count] = kept
        sent_matrix = leading_matrix(self._sent)
        width = min(sent_matrix.shape[1], self._matrix.shape[1])
        for part in row_slices(self._sent, count):
            rows = part if count == self._rows_sent else kept[part]
            self._matrix[part, :width] = sent_matrix[rows, :width]
            for j, (source, column) in enumerate(zip(self._sent, self._columns, strict=True)):
                if j >= width:
                    column.values[part] = source.values[rows]
                if column.nulls is not None and source.nulls is not None:
                    column.nulls[part] = source.nulls[rows]


def _decode_report(message: report_pb2.Report, sizes: service_pb2.Sizes) -> Report:
    steps = [
        StepReport(
            step.method,
            dict(zip(message.classes, step.counts_before, strict=True)),
            dict(zip(message.classes, step.counts_after, strict=True)),
            step.seconds,
        )
        for step in message.steps
    ]
    return Report(
        steps=steps,
        warnings=[decode_warning(warning) for warning in message.warnings],
        unlisted_warnings=message.unlisted_warnings,
        kept_rows=sizes.kept_rows,
        added_rows=sizes.added_rows,
        seconds=message.seconds,
    )
