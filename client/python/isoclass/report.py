"""What a job did, for programs, terminals and notebooks."""

import html
import textwrap
from dataclasses import dataclass
from typing import Literal, get_args

from isoclass._text_table import aligned, html_row
from isoclass.errors import IsoclassWarning

Role = Literal["label", "group", "numeric", "categorical", "carried"]


@dataclass(frozen=True)
class ColumnReport:
    name: str
    role: Role
    # Why it is carried.
    reason: str | None = None


@dataclass(frozen=True)
class StepReport:
    method: str
    # From label, as text, to number of rows.
    counts_before: dict[str, int]
    counts_after: dict[str, int]
    seconds: float


@dataclass(frozen=True, repr=False)
class Report:
    # A combination such as smote_enn appears as its parts.
    steps: list[StepReport]
    # At most 50 of each code, and how many more there were.
    warnings: list[IsoclassWarning]
    unlisted_warnings: int
    kept_rows: int
    added_rows: int
    # Computing time, without transfers and the making of the last step's rows.
    seconds: float
    columns: tuple[ColumnReport, ...] = ()

    @property
    def classes(self) -> list[str]:
        return list(self.counts_before)

    @property
    def counts_before(self) -> dict[str, int]:
        return self.steps[0].counts_before

    @property
    def counts_after(self) -> dict[str, int]:
        return self.steps[-1].counts_after

    @property
    def priors_before(self) -> dict[str, float]:
        return _shares(self.counts_before)

    @property
    def priors_after(self) -> dict[str, float]:
        return _shares(self.counts_after)

    def __repr__(self) -> str:
        lines = ["Columns"]
        for role, names in self._role_rows():
            lines += textwrap.wrap(
                names, 100, initial_indent=f"  {role:<13}", subsequent_indent=" " * 15
            )
        return "\n".join([*lines, "Rows", *aligned(self._count_rows()), *self._notes()])

    def _repr_html_(self) -> str:
        titles, *counts = self._count_rows()
        return "".join(
            [
                "<table>",
                *(html_row(row, "td", align="left") for row in self._role_rows()),
                "</table><table>",
                html_row(titles, "th", align="right"),
                *(html_row(row, "td", align="right") for row in counts),
                "</table>",
                *(f"<p>{html.escape(note)}</p>" for note in self._notes()),
            ]
        )

    def _role_rows(self) -> list[list[str]]:
        names: dict[str, list[str]] = {role: [] for role in get_args(Role)}
        for column in self.columns:
            reason = f" ({column.reason})" if column.reason else ""
            names[column.role].append(_shown(column.name) + reason)
        return [[role, ", ".join(listed)] for role, listed in names.items() if listed]

    def _count_rows(self) -> list[list[str]]:
        stages = [self.counts_before, *(step.counts_after for step in self.steps)]
        before, after = self.priors_before, self.priors_after
        rows = [["class", "input", *(f"after {step.method}" for step in self.steps), "share"]]
        for label in self.classes:
            share = f"{before[label]:.1%} -> {after[label]:5.1%}"
            rows.append([_shown(label), *(f"{counts[label]:,}" for counts in stages), share])
        rows.append(["(all)", *(f"{sum(counts.values()):,}" for counts in stages), ""])
        return rows

    def _notes(self) -> list[str]:
        removed = sum(self.counts_before.values()) - self.kept_rows
        notes = [
            f"Kept {self.kept_rows:,} real rows, removed {removed:,} and added "
            f"{self.added_rows:,}, in {self.seconds:.2f} s.",
            *(f"warning: {warning}" for warning in self.warnings),
        ]
        if self.unlisted_warnings:
            notes.append(f"warning: and {self.unlisted_warnings:,} more")
        return notes


def _shares(counts: dict[str, int]) -> dict[str, float]:
    total = max(sum(counts.values()), 1)
    return {label: count / total for label, count in counts.items()}


def _shown(name: str) -> str:
    """Quoted only if it would otherwise be invisible, or reach a terminal as a control code."""
    return name if name.strip() and name.isprintable() else repr(name)
