"""Runs jobs in this process, through the isoclass-native wheel."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral

import isoclass_native

from isoclass._backends.base import (
    Allocator,
    Fields,
    Job,
    NeighborsJob,
    Output,
    PriorShift,
    Profile,
    RoleChoice,
    RoleOptions,
    TuneJob,
    Watch,
)
from isoclass._backends.parts import Draws, Part, StepPlan, Whole
from isoclass._column import Array, Column, RowIds
from isoclass._progress import Progress
from isoclass.errors import InvalidArgumentError, IsoclassWarning, error_for
from isoclass.report import Report, StepReport


@contextmanager
def _typed_errors() -> Iterator[None]:
    try:
        yield
    except isoclass_native.Error as error:
        raise error_for(*str(error).split(": ", 1)) from None


def _with_warnings(fields: Fields) -> Fields:
    return fields | {"warnings": [IsoclassWarning(*warning) for warning in fields["warnings"]]}


class NativeBackend:
    takes_matrices = True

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

    def resample(self, columns: list[Column], job: Job, part: Part, allocate: Allocator) -> Output:
        self._watch.seconds_left()
        with _typed_errors():
            made = isoclass_native.resample(columns, job, part, self._threads, allocate, self._tick)
        report = Report(
            steps=[StepReport(*step) for step in made["steps"]],
            warnings=[IsoclassWarning(*warning) for warning in made["warnings"]],
            unlisted_warnings=made["unlisted_warnings"],
            kept_rows=made["kept_rows"],
            added_rows=made["added_rows"],
            seconds=made["seconds"],
        )
        return Output(made["columns"], made["parents"], made["partners"], report)

    def neighbors(self, columns: list[Column], job: NeighborsJob) -> tuple[RowIds, Array]:
        with _typed_errors():
            k, rows, distances = isoclass_native.neighbors(columns, job, self._threads, self._tick)
        return rows.reshape(-1, k), distances.reshape(-1, k)

    def plan_step(
        self, columns: list[Column], job: Job, whole: Whole, losses: Sequence[int]
    ) -> StepPlan:
        with _typed_errors():
            plan = isoclass_native.plan_step(columns, job, whole, losses, self._threads, self._tick)
        return StepPlan(**_with_warnings(plan))._replace(draws=[Draws(*d) for d in plan["draws"]])

    def score_rows(self, columns: list[Column], job: Job, whole: Whole) -> tuple[RowIds, Array]:
        with _typed_errors():
            rows, values = isoclass_native.score_rows(
                columns, job, whole, self._threads, self._tick
            )
        return rows, values

    def tune(self, columns: list[Column], job: TuneJob, page: bool) -> Fields:
        with _typed_errors():
            return _with_warnings(
                isoclass_native.tune(columns, job, page, self._threads, self._tick)
            )

    def subsets(self, columns: list[Column], job: Job) -> tuple[list[int], RowIds]:
        with _typed_errors():
            sizes, rows = isoclass_native.subsets(columns, job, self._threads, self._tick)
        return sizes, rows

    def evaluate(self, columns: list[Column], threshold: float, positive: str | None) -> Fields:
        with _typed_errors():
            return _with_warnings(
                isoclass_native.evaluate(columns, threshold, positive, self._threads, self._tick)
            )

    def weigh(self, sizes: list[int]) -> tuple[list[float], float | None]:
        with _typed_errors():
            weights, scale_pos_weight = isoclass_native.weigh(sizes)
        return weights, scale_pos_weight

    def correct_priors(self, shift: PriorShift, probabilities: Array) -> None:
        with _typed_errors():
            isoclass_native.correct_priors(shift, probabilities)

    def _tick(self, stage: str, done: int, total: int) -> None:
        self._watch.seconds_left()
        self._watch.listener(Progress(stage, done, total))
