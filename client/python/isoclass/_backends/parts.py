"""What a back end is given and answers for parts of a job. The fields are the messages'."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from isoclass._column import RowIds
from isoclass.errors import IsoclassWarning


@dataclass(frozen=True)
class Summary:
    count: int = 0
    mean: float = 0
    variance: float = 0
    has_nulls: bool = False
    excessive_row: str | None = None


@dataclass(frozen=True)
class Whole:
    labels: Sequence[str]
    step: int | None = None
    sizes: Sequence[int] = ()
    original_sizes: Sequence[int] = ()
    summaries: Sequence[Summary] = ()


@dataclass(frozen=True)
class RowRange:
    first: int
    count: int


@dataclass(frozen=True)
class Part:
    whole: Whole | None = None
    added: RowRange | None = None


class Draws(NamedTuple):
    label: int
    kept: RowIds
    repeats: RowIds


class StepPlan(NamedTuple):
    classes: list[str]
    methods: list[str]
    way: Literal["unspecified", "grow", "draw", "rank", "clean"]
    neighbors: int
    mutual: bool
    targets: list[int]
    minority: int
    majority: int
    sizes_after: list[int]
    draws: list[Draws]
    warnings: list[IsoclassWarning]
