"""Takes a frame through a back end: its roles, its job, and the assembly of its result."""

import dataclasses
import functools
import warnings
from collections.abc import Hashable, Iterable, Sized
from typing import Any

import numpy as np
import pyarrow as pa

from isoclass._backends.base import Backend, Job, Output, Profile, RoleChoice, RoleOptions
from isoclass._backends.parts import Part
from isoclass._column import Array, Column
from isoclass._tables.detect import frame_of
from isoclass._tables.frame import Frame
from isoclass._tables.labelled import LabelledFrame
from isoclass.errors import InvalidArgumentError, IsoclassWarning, TooLargeError
from isoclass.report import ColumnReport, Role

MAX_ROWS = 2**31 - 1
_ALONE = Part()

Names = str | int | Iterable[Hashable]


@dataclasses.dataclass
class Prepared:
    """A frame with its roles."""

    frame: Frame
    roles: list[RoleChoice]
    # Those that are not carried, by their position in the frame.
    columns: dict[int, Column]
    warnings: list[IsoclassWarning] = dataclasses.field(default_factory=list)

    def column_reports(self) -> tuple[ColumnReport, ...]:
        reports: list[ColumnReport] = []
        for j, (name, choice) in enumerate(zip(self.frame.names, self.roles, strict=True)):
            if j in self.columns and self.columns[j].values.ndim == 2:
                reports += _matrix_reports(self.columns[j].values.shape[1], choice.role)
            else:
                reports.append(choice.report(name))
        return tuple(reports)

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


@functools.lru_cache(maxsize=4)
def _matrix_reports(width: int, role: Role) -> tuple[ColumnReport, ...]:
    return tuple(ColumnReport(str(j), role) for j in range(width))


def described(
    table: Any,
    y: Any,
    label: Hashable | None,
    group: Hashable | None,
    features: Names,
    carry: Names,
    categorical: Names,
) -> tuple[Frame, RoleOptions]:
    """A user's table, and what they say about its columns."""
    if (y is None) == (label is None):
        raise InvalidArgumentError("give either label, the name of a column, or y, the labels")
    frame = frame_of(table) if y is None else LabelledFrame(table, y)
    return frame, RoleOptions(
        label=str(label) if y is None else frame.names[-1],
        group=None if group is None else str(group),
        features=_listed(features),
        carry=_listed(carry),
        categorical=_listed(categorical),
    )


def _listed(names: Names) -> list[str]:
    return [str(names)] if isinstance(names, str | int) else [str(name) for name in names]


def beside_labels(y: Any, numbers: Array | None = None) -> list[Column]:
    """The columns of a matrix, if there is one, and then the labels."""
    if not isinstance(y, Sized):
        raise InvalidArgumentError(f"y must have a label for each row, but is a {type(y).__name__}")
    frame = LabelledFrame(np.empty((len(y), 1), bool) if numbers is None else numbers, y)
    if frame.cells[-1].kind in ("time", "other") and frame.rows > 0:
        raise InvalidArgumentError("y must hold numbers, bools or strings, and only one of them")
    others = [RoleChoice("carried" if numbers is None else "numeric")] * (len(frame.cells) - 1)
    return list(with_roles(frame, [*others, RoleChoice("label")]).columns.values())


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


def run(prepared: Prepared, job: Job, backend: Backend, part: Part = _ALONE) -> tuple[Any, Output]:
    """The resampled table, and what the back end said about it."""
    frame = prepared.frame

    try:
        output = backend.resample(list(prepared.columns.values()), job, part, prepared.allocate)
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
        columns=prepared.column_reports(),
    )
    return frame.build(columns, output.parents), output._replace(report=report)


def warn_about(found: Iterable[IsoclassWarning]) -> None:
    """For a public function to call: the warnings point at its caller."""
    for warning in found:
        warnings.warn(warning, stacklevel=3)
