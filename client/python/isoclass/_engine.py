"""Takes a frame through a back end: its roles, its job, and the assembly of its result."""

import dataclasses
import warnings
from typing import Any

import numpy as np
import pyarrow as pa

from isoclass._backends.base import Backend, Job, Output, Profile, RoleChoice, RoleOptions
from isoclass._column import Array, Column
from isoclass._tables.frame import Frame
from isoclass.errors import InvalidArgumentError, IsoclassWarning, TooLargeError
from isoclass.report import ColumnReport, Report

MAX_ROWS = 2**31 - 1


@dataclasses.dataclass
class Prepared:
    """A frame with its roles."""

    frame: Frame
    roles: list[RoleChoice]
    # Those that are not carried, by their position in the frame.
    columns: dict[int, Column]
    warnings: list[IsoclassWarning] = dataclasses.field(default_factory=list)

    def allocate(self, rows: int) -> list[Column]:
        """Unwritten columns for a result of that many rows."""
        places = self.frame.reserve(rows)
        unplaced = {j: c.values.dtype for j, c in self.columns.items() if j not in places}
        nullable = {j: c.nulls.dtype for j, c in self.columns.items() if c.nulls is not None}
        arrays = iter(self.frame.storage.empty(rows, [*unplaced.values(), *nullable.values()]))
        places |= {j: next(arrays) for j in unplaced}
        nulls = {j: next(arrays) for j in nullable}
        return [
            Column(real.name, real.role, places[j], nulls.get(j), real.dictionary)
            for j, real in self.columns.items()
        ]


def with_roles(frame: Frame, roles: list[RoleChoice]) -> Prepared:
    if frame.rows == 0:
        raise InvalidArgumentError("the table has no rows")
    if frame.rows > MAX_ROWS:
        raise InvalidArgumentError(f"the table has more than {MAX_ROWS} rows")
    columns = {}
    for j, choice in enumerate(roles):
        if choice.role == "carried":
            continue
        try:
            columns[j] = frame.cells[j].encode(frame.names[j], choice.role)
        except pa.ArrowInvalid as error:
            raise InvalidArgumentError(f"column {frame.names[j]!r}: {error}") from None
    return Prepared(frame, roles, columns)


def with_chosen_roles(
    frame: Frame, options: RoleOptions, strict: bool, backend: Backend
) -> Prepared:
    """Names and options settle most roles, so only the other columns are converted and counted."""
    profiles = [Profile(n, cells.kind) for n, cells in zip(frame.names, frame.cells, strict=True)]
    prepared = with_roles(frame, backend.choose_roles(profiles, options, strict)[0])
    counted = {
        j: _counted(profiles[j], column)
        for j, column in prepared.columns.items()
        if prepared.roles[j].guessed and profiles[j].kind in ("integer", "text")
    }
    if not counted:
        return prepared
    profiles = [counted.get(j, profile) for j, profile in enumerate(profiles)]
    roles, notes = backend.choose_roles(profiles, options, strict)
    columns = {j: column for j, column in prepared.columns.items() if roles[j].role != "carried"}
    return Prepared(frame, roles, columns, notes)


def _counted(profile: Profile, column: Column) -> Profile:
    values = column.present()
    distinct = _count_to_a_repeat(values) if profile.kind == "integer" else None
    return profile._replace(values=len(values), distinct=distinct or len(column.dictionary or ()))


def _count_to_a_repeat(values: Array) -> int:
    """Distinct values, but not all of them once there is a repeat, which mostly comes early."""
    head = values[:1024]
    distinct = len(np.unique(head))
    return distinct if distinct < len(head) else len(np.unique(values))


def run(prepared: Prepared, job: Job, backend: Backend) -> tuple[Any, Output]:
    """The resampled table, and what the back end said about it."""
    frame = prepared.frame

    try:
        output = backend.resample(list(prepared.columns.values()), job, prepared.allocate)
    except MemoryError as error:
        raise TooLargeError(f"there is not enough memory for the result: {error}") from None
    made = dict(zip(prepared.columns, output.columns, strict=True))
    columns = [
        cells.decode(prepared.columns[j], made[j], output.parents)
        if j in made
        else cells.take(output.parents)
        for j, cells in enumerate(frame.cells)
    ]
    report = dataclasses.replace(
        output.report,
        warnings=output.report.warnings + prepared.warnings,
        columns=tuple(
            ColumnReport(name, choice.role, choice.reason or None)
            for name, choice in zip(frame.names, prepared.roles, strict=True)
        ),
    )
    return frame.build(columns, output.parents), output._replace(report=report)


def warn_about(report: Report) -> None:
    """For a public function to call: the warnings point at its caller."""
    for warning in report.warnings:
        warnings.warn(warning, stacklevel=3)
