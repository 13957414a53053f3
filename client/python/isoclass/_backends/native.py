"""Runs jobs in this process, through the isoclass-native wheel."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral

import isoclass_native

from isoclass._backends.base import Allocator, Job, Output, Profile, RoleChoice, RoleOptions, Watch
from isoclass._column import Column
from isoclass._progress import Progress
from isoclass.errors import InvalidArgumentError, IsoclassWarning, error_for
from isoclass.report import Report, StepReport


@contextmanager
def _typed_errors() -> Iterator[None]:
    try:
        yield
    except isoclass_native.Error as error:
        raise error_for(*str(error).split(": ", 1)) from None


class NativeBackend:
    def __init__(self, watch: Watch, threads: int | None) -> None:
        if threads is not None and not (isinstance(threads, Integral) and threads >= 1):
            raise InvalidArgumentError(f"threads must be a positive integer, not {threads!r}")
        self._watch = watch
        self._threads = threads or 0

    def choose_roles(
        self, profiles: Sequence[Profile], options: RoleOptions, strict: bool
    ) -> tuple[list[RoleChoice], list[IsoclassWarning]]:
        with _typed_errors():
            choices, warnings = isoclass_native.choose_roles(profiles, options, strict)
        return [RoleChoice(*each) for each in choices], [IsoclassWarning(*w) for w in warnings]

    def resample(self, columns: list[Column], job: Job, allocate: Allocator) -> Output:
        self._watch.seconds_left()
        with _typed_errors():
            made = isoclass_native.resample(columns, job, self._threads, allocate, self._tick)
        report = Report(
            steps=[StepReport(*step) for step in made["steps"]],
            warnings=[IsoclassWarning(*warning) for warning in made["warnings"]],
            unlisted_warnings=made["unlisted_warnings"],
            kept_rows=made["kept_rows"],
            added_rows=made["added_rows"],
            seconds=made["seconds"],
        )
        return Output(made["columns"], made["parents"], made["partners"], report)

    def _tick(self, stage: str, done: int, total: int) -> None:
        self._watch.seconds_left()
        self._watch.listener(Progress(stage, done, total))
