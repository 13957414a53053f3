"""What a back end is given, and what it answers."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, Protocol, get_args

from isoclass._backends.parts import Part, StepPlan, Summary, Whole
from isoclass._column import Array, Column, Kind, RowIds
from isoclass._progress import Listener
from isoclass.errors import DeadlineExceededError, InvalidArgumentError, IsoclassWarning
from isoclass.report import ColumnReport, Report, Role

Scale = Literal["standard", "none"]


@dataclass(frozen=True)
class Job:
    # In the text form, which only the core parses.
    steps: str
    seed: int
    scale: Scale
    strict: bool

    def __post_init__(self) -> None:
        if not isinstance(self.steps, str):
            raise InvalidArgumentError(f"steps must be text like 'smote,enn', not {self.steps!r}")
        _check_sampling(self.seed, self.scale)


@dataclass(frozen=True)
class TuneJob:
    """The fields of the message. Only their types are checked here; the core checks the rest."""

    metric: str
    model: str
    pipelines: list[str]
    trials: int | None
    seconds: float | None
    folds: int
    repeats: int | None
    forward_in_time: bool
    positive: str | None
    seed: int
    scale: Scale

    def __post_init__(self) -> None:
        _check_sampling(self.seed, self.scale)
        for text in (self.metric, self.model, *self.pipelines):
            if not isinstance(text, str):
                raise InvalidArgumentError(f"metric, model and pipelines are text, not {text!r}")
        for name in ("trials", "folds", "repeats"):
            count = getattr(self, name)
            if count is None and name != "folds":
                continue
            if not isinstance(count, Integral) or not 0 <= int(count) < 2**32:
                raise InvalidArgumentError(f"{name} must be a positive integer, not {count!r}")
        if not isinstance(self.seconds, Real | None):
            raise InvalidArgumentError(f"seconds must be a number, not {self.seconds!r}")


@dataclass(frozen=True)
class NeighborsJob:
    k: int
    query_rows: int
    scale: Scale
    summaries: Sequence[Summary] = ()

    def __post_init__(self) -> None:
        _check_sampling(0, self.scale)
        if not isinstance(self.k, Integral) or not 0 <= int(self.k) < 2**32:
            raise InvalidArgumentError(f"k must be a positive integer, not {self.k!r}")


def _check_sampling(seed: int, scale: Scale) -> None:
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**64:
        raise InvalidArgumentError(f"a seed must be an integer from 0 to 2**64 - 1, not {seed!r}")
    if scale not in get_args(Scale):
        raise InvalidArgumentError(f"scale must be 'standard' or 'none', not {scale!r}")


class Watch:
    """A caller's deadline and progress listener, over all the requests of one call."""

    def __init__(self, listener: Listener, timeout: float | None) -> None:
        self.listener = listener
        self._deadline = None if timeout is None else time.monotonic() + timeout

    def seconds_left(self) -> float | None:
        """None without a deadline. Raises once it has passed."""
        if self._deadline is None:
            return None
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise DeadlineExceededError("the deadline passed")
        return left


class Profile(NamedTuple):
    name: str
    kind: Kind
    # Cells that are not null, and how many of them are distinct.
    values: int = 0
    distinct: int = 0


class RoleOptions(NamedTuple):
    label: str
    group: str | None
    features: list[str]
    carry: list[str]
    categorical: list[str]


class RoleChoice(NamedTuple):
    role: Role
    # Why a column is carried; empty otherwise.
    reason: str = ""
    # Whether its values had a say.
    guessed: bool = False

    def report(self, name: str) -> ColumnReport:
        return ColumnReport(name, self.role, self.reason or None)


class Output(NamedTuple):
    """The rows that stay, and then the added rows."""

    columns: list[Column]
    parents: RowIds
    # -1 where there is none.
    partners: RowIds
    report: Report


# Gives unwritten columns of that many rows, like those of the input.
Allocator = Callable[[int], list[Column]]


# A result with the names of its message's fields, and None for one that is not set.
Fields = dict[str, Any]


class PriorShift(NamedTuple):
    priors_before: list[float]
    priors_after: list[float]
    # An index into them.
    positive: int | None


class Backend(Protocol):
    # Whether a Column given to `resample` may be a whole matrix.
    takes_matrices: bool

    def choose_roles(
        self, profiles: Sequence[Profile], options: RoleOptions, strict: bool
    ) -> tuple[list[RoleChoice], list[IsoclassWarning]]: ...

    def resample(
        self, columns: list[Column], job: Job, part: Part, allocate: Allocator
    ) -> Output: ...

    def neighbors(self, columns: list[Column], job: NeighborsJob) -> tuple[RowIds, Array]:
        """Matrices of rows and distances, with a row for each query."""

    def plan_step(
        self, columns: list[Column], job: Job, whole: Whole, losses: Sequence[int]
    ) -> StepPlan: ...

    def score_rows(self, columns: list[Column], job: Job, whole: Whole) -> tuple[RowIds, Array]:
        """Some of the rows and, if the method ranks, their scores."""

    def tune(self, columns: list[Column], job: TuneJob, page: bool) -> Fields: ...

    def subsets(self, columns: list[Column], job: Job) -> tuple[list[int], RowIds]:
        """The size of each, and their rows end to end."""

    def evaluate(self, columns: list[Column], threshold: float, positive: str | None) -> Fields: ...

    def weigh(self, sizes: list[int]) -> tuple[list[float], float | None]:
        """The weight of each class, and scale_pos_weight."""

    def correct_priors(self, shift: PriorShift, probabilities: Array) -> None:
        """Overwrites a C-ordered matrix of float64."""
