"""What a back end is given, and what it answers."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, NamedTuple, Protocol, get_args

from isoclass._column import Column, Kind, RowIds
from isoclass._progress import Listener
from isoclass.errors import DeadlineExceededError, InvalidArgumentError, IsoclassWarning
from isoclass.report import Report, Role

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
        if not isinstance(self.seed, Integral) or not 0 <= int(self.seed) < 2**64:
            raise InvalidArgumentError(
                f"a seed must be an integer from 0 to 2**64 - 1, not {self.seed!r}"
            )
        if self.scale not in get_args(Scale):
            raise InvalidArgumentError(f"scale must be 'standard' or 'none', not {self.scale!r}")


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


class Output(NamedTuple):
    """The rows that stay, and then the added rows."""

    columns: list[Column]
    parents: RowIds
    # -1 where there is none.
    partners: RowIds
    report: Report


# Gives unwritten columns of that many rows, like those of the input.
Allocator = Callable[[int], list[Column]]


class Backend(Protocol):
    def choose_roles(
        self, profiles: Sequence[Profile], options: RoleOptions, strict: bool
    ) -> tuple[list[RoleChoice], list[IsoclassWarning]]: ...

    def resample(self, columns: list[Column], job: Job, allocate: Allocator) -> Output: ...
